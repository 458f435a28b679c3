import { existsSync, realpathSync } from 'node:fs'
import { isAbsolute } from 'node:path'
import { openSandbox } from '#core/lib/sandbox/sandbox.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { Agent } from '#shared/api/agents.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { AGENT_TEMPLATES } from '#shared/model/agent-templates.ts'
import { resolveModel } from '../providers/models.ts'
import { routeObstacle } from './gateway/routes.ts'
import { installedVersion } from './program.ts'
import { editionOf, requireAgent, writeAgent } from './store.ts'

export function saveAgent(job: Job, params: Params<'agents.save'>): Promise<Agent> {
  const { name, version, programs, attemptCapUsd } = params
  const template = params.template && AGENT_TEMPLATES[params.template]
  const command = (params.command ?? template?.command)?.replaceAll('\r\n', '\n')
  if (!command) throw new HoldfastError('bad-input', 'Give the agent a command, or name a template.')
  if (version && params.versionCommand)
    throw new HoldfastError('bad-input', 'Give a version or the command that prints it, not both.')
  const versionCommand = version ? null : (params.versionCommand ?? template?.versionCommand)
  if (versionCommand === undefined)
    throw new HoldfastError(
      'bad-input',
      "Give the command that prints the agent's version, or state the version.",
    )
  const models = [...new Set(params.models)]
  for (const model of models) {
    const obstacle = routeObstacle(resolveModel(job.vault.db, model).provider)
    if (obstacle) throw new HoldfastError('bad-input', obstacle)
  }
  const reads = params.reads.map(realPathOf)
  return tryAndKeep(job, {
    name,
    version: version ?? '',
    command,
    versionCommand,
    models,
    programs,
    reads,
    attemptCapUsd,
  })
}

export function checkAgent(job: Job, { name }: Params<'agents.check'>): Promise<Agent> {
  return tryAndKeep(job, requireAgent(job.vault.db, name))
}

async function tryAndKeep(job: Job, draft: Omit<Agent, 'edition'>): Promise<Agent> {
  job.report({ label: `Starting ${draft.name}`, done: 0, total: 1 })
  const sandbox = await openSandbox(job.vault.folder, job.signal)
  const installed = await installedVersion(sandbox, draft).finally(sandbox.close)
  return job.vault.db.write((tx) => {
    const tried = { ...draft, version: installed ?? draft.version }
    const agent = { ...tried, edition: editionOf(tx, tried) }
    writeAgent(tx, agent.name, agent)
    return agent
  })
}

function realPathOf(path: string): string {
  if (isAbsolute(path) && existsSync(path)) return realpathSync(path)
  throw new HoldfastError(
    'bad-input',
    `The agent is to read ${path}, which is not the full path of a file or folder.`,
  )
}
