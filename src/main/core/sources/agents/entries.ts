import type { ReadDb } from '#core/storage/database/database.ts'
import type { Agent } from '#shared/api/agents.ts'
import type { Problem } from '#shared/api/problem.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { TaskPacket } from '#shared/model/task.ts'
import { agentLabel, entriesOf, entryOf, parseEntry } from '#shared/text/agent-entries.ts'
import type { Model } from '../providers/models.ts'
import { routeObstacle } from './gateway/routes.ts'
import { editionOf, listAgents, requireAgent } from './store.ts'

/** Only repository tasks do. The others have no workspace, or need a tool that only Holdfast's own loop offers. */
export function suitsAgents({ coding }: TaskPacket): boolean {
  return coding?.kind === 'repository'
}

/** The full names of what a run is asked for, and the agent behind each that has one. */
export function resolveEntries(
  db: ReadDb,
  named: { models: string[]; agents?: string[] },
): { models: string[]; agents: Record<string, Agent> } {
  const agents = new Map<string, Agent>()
  const asked = (named.agents ?? []).flatMap((name) =>
    parseEntry(name) ? name : entriesOf(requireAgent(db, name)),
  )
  const models = [...new Set([...named.models, ...asked])].map((name) => {
    const parsed = parseEntry(name)
    if (!parsed) return name
    const agent = requireAgent(db, parsed.agent)
    const entry = entryOf(agent, parsed.model)
    if (name !== entry && name !== `${agent.name}+${parsed.model}`)
      throw new HoldfastError(
        'bad-input',
        `${name} can't be run, because the agent is now ${agentLabel(agent)}.`,
      )
    agents.set(entry, agent)
    return entry
  })
  return { models: [...new Set(models)], agents: Object.fromEntries(agents) }
}

/** Why a run's agent may not call its model now, if it may not. */
export function agentObstacle(db: ReadDb, { agent, id, provider, settings }: Model): string | Problem | null {
  if (!agent) return null
  const model = `${provider.name}/${id}`
  if (!listAgents(db).some(({ name, models }) => name === agent.name && models.includes(model)))
    return {
      message: `The agent ${agent.name} is not approved for ${model}.`,
      remedy: { code: 'approve-agent' },
    }
  if (editionOf(db, agent) !== agent.edition)
    return `${agentLabel(agent)} has been set up differently since. Check its set-up, and start a new run.`
  if (agent.attemptCapUsd !== null && (settings.inputPrice === null || settings.outputPrice === null))
    return {
      message: `The cap on each attempt of ${agent.name} needs the prices of ${model}.`,
      remedy: { code: 'set-prices' },
    }
  return routeObstacle(provider)
}
