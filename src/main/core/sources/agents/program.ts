import { existsSync } from 'node:fs'
import { missingPrograms, type Sandbox } from '#core/lib/sandbox/sandbox.ts'
import type { Agent } from '#shared/api/agents.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { agentLabel } from '#shared/text/agent-entries.ts'
import { excerpt } from '#shared/text/display.ts'
import { programsIn } from '../coding/loaded-task.ts'

export type AgentProgram = Pick<Agent, 'name' | 'command' | 'versionCommand' | 'programs' | 'reads'>

const PROBE = { seconds: 60, memoryMb: 2048, outputKb: 256 }

/** With socat, which carries its calls to the gateway. */
export function programsOfAgent({ command, versionCommand, programs }: AgentProgram): string[] {
  return [...new Set([...programs, ...programsIn([command, versionCommand ?? '']), 'socat'])]
}

/** What the program says that its version is, or `null` if it isn't asked. Refuses one that can't start here. */
export async function installedVersion(sandbox: Sandbox, agent: AgentProgram): Promise<string | null> {
  const refusal = (cause: string): HoldfastError =>
    new HoldfastError('blocked', `The agent ${agent.name} can't start. ${cause}`)
  if (process.platform !== 'linux') throw refusal('Agents run only on Linux.')
  const programs = programsOfAgent(agent)
  const { missing } = sandbox.toolchain(programs)
  if (missing.length > 0) throw refusal(missingPrograms(missing))
  const absent = agent.reads.find((path) => !existsSync(path))
  if (absent) throw refusal(`It reads ${absent}, which doesn't exist.`)
  const command = agent.versionCommand
  if (command === null) return null
  const { exit, stdout, stderr } = await sandbox.withBox({ programs }, (box) =>
    box.run({ command, limits: PROBE, readable: agent.reads }),
  )
  const version = /\d+(?:\.\d+)+(?:-[\w.-]*\w)?/.exec(`${stdout}\n${stderr}`)?.[0]
  if (exit === 0 && version) return version.slice(0, 60)
  const printed = excerpt(`${stderr} ${stdout}`.trim(), 300) || 'nothing'
  throw refusal(
    `In the sandbox, "${excerpt(command, 100)}" gave no version such as 1.2.3. It printed: ${printed}`,
  )
}

/** An agent that has updated itself must not be ranked under its old version. */
export async function refuseChangedAgents(sandbox: Sandbox, agents: Agent[]): Promise<void> {
  for (const agent of new Map(agents.map((each) => [each.name, each])).values()) {
    const version = await installedVersion(sandbox, agent)
    if (version === null || version === agent.version) continue
    throw new HoldfastError('blocked', {
      message: `No call was made. This run is of ${agentLabel(agent)}, but version ${version} is installed.`,
      remedy: { code: 'take-up-agent-version', agent: agent.name },
    })
  }
}
