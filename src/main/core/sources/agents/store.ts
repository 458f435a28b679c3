import { type RecordKind, record } from '#core/storage/chain/record.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import type { Agent } from '#shared/api/agents.ts'
import { HoldfastError } from '#shared/api/result.ts'

export const agentRecord: RecordKind = {
  kind: 'agent',
  table: 'agent_versions',
  select: 'SELECT 0 AS chain, name, definition, created_at AS createdAt FROM agent_versions WHERE ref = ?',
  describe: (row) => `the agent ${row.name}`,
}

export function listAgents(db: ReadDb): Agent[] {
  return db
    .all<{ definition: string | null }>(
      'SELECT definition, max(ref) FROM agent_versions GROUP BY name ORDER BY name',
    )
    .flatMap(({ definition }) => (definition === null ? [] : [JSON.parse(definition)]))
}

export function requireAgent(db: ReadDb, name: string): Agent {
  const agents = listAgents(db)
  const agent = agents.find((each) => each.name === name)
  if (agent) return agent
  const message = `There is no agent "${name}".`
  throw new HoldfastError(
    'not-found',
    agents.length > 0
      ? `${message} This vault has: ${agents.map((each) => each.name).join(', ')}.`
      : { message, remedy: { code: 'add-agent' } },
  )
}

export function writeAgent(tx: WriteDb, name: string, agent: Agent | null): void {
  const sql = 'INSERT INTO agent_versions (name, definition, created_at) VALUES (?, ?, ?)'
  record(tx, agentRecord, tx.run(sql, name, agent && JSON.stringify(agent), tx.now))
}

/**
 * The number that tells this set-up of an agent from its others. A set-up that has results, or a run under way, keeps
 * its number.
 */
export function editionOf(db: ReadDb, agent: Omit<Agent, 'edition'>): number {
  const used = db
    .all<{ definition: string }>(
      `SELECT a.value AS definition FROM runs r JOIN run_states s ON s.run_ref = r.ref, json_each(r.plan, '$.agents') a
       WHERE a.value ->> 'name' = ? AND a.value ->> 'version' = ? AND (s.state NOT IN ('finished', 'cancelled') OR EXISTS (
         SELECT 1 FROM run_cells c JOIN traces t ON t.ref = c.trace_ref
         WHERE c.run_ref = r.ref AND t.model = a.key AND t.status <> 'error'))`,
      agent.name,
      agent.version,
    )
    .map(({ definition }): Agent => JSON.parse(definition))
  const same = used.find((each) => setUpOf(each) === setUpOf(agent))
  return same?.edition ?? Math.max(0, ...used.map(({ edition }) => edition)) + 1
}

function setUpOf({ command, programs, reads, attemptCapUsd }: Omit<Agent, 'edition'>): string {
  return JSON.stringify([command, programs, reads, attemptCapUsd])
}
