import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Box, SandboxCommand } from '#core/lib/sandbox/sandbox.ts'
import type { CommandResult } from '#core/lib/sandbox/supervise.ts'
import type { Agent } from '#shared/api/agents.ts'
import type { RepositoryTask } from '#shared/model/coding.ts'
import type { LoadedCodingTask } from '../coding/loaded-task.ts'
import { shellWord } from '../coding/shorten.ts'
import { briefingFor } from '../coding/tools/tool-loop.ts'
import type { Model } from '../providers/models.ts'
import { type Listener, openGateway } from './gateway/serve.ts'

export interface AgentAttempt {
  agent: Agent
  model: Model
  codingTask: LoadedCodingTask<RepositoryTask>
  seed: number
}

// The sandbox has a loopback of its own, so the port is always free.
const PORT = 18_473
// The attempt's own clock ends it, since that leaves out the waits for retries.
const LONGEST_SECONDS = 7 * 86_400
// For the agent itself, beside what the task allows its commands.
export const AGENT_MEMORY_MB = 2048
const OUTPUT_KB = 65_536

export function limitsFor({ limits }: RepositoryTask): SandboxCommand['limits'] {
  return { seconds: LONGEST_SECONDS, memoryMb: limits.memoryMb + AGENT_MEMORY_MB, outputKb: OUTPUT_KB }
}

/** Runs the agent's command in the box, where the gateway is all that it can reach. */
export async function launch(
  box: Box,
  { agent, model, codingTask, seed }: AgentAttempt,
  listener: Listener & Pick<SandboxCommand, 'onStart' | 'stop'>,
): Promise<CommandResult> {
  const folder = box.beside('agent')
  const socket = join(folder, 'socket')
  const prompt = join(folder, 'prompt.txt')
  const notes = ['You are working in a workspace with no network.', ...briefingFor(codingTask.coding)].join(
    ' ',
  )
  writeFileSync(prompt, `${(codingTask.packet.prompt ?? '').trimEnd()}\n\n${notes}\n`)
  const gateway = await openGateway(socket, model, listener)
  try {
    return await box.run({
      command: [
        `(cd ${shellWord(folder)} && exec socat TCP4-LISTEN:${PORT},bind=127.0.0.1,fork,backlog=64 UNIX-CONNECT:socket 2>/dev/null) &`,
        `until (: </dev/tcp/127.0.0.1/${PORT}) 2>/dev/null; do kill -0 $! || exit; sleep 0.02; done`,
        `/bin/bash -c ${shellWord(agent.command)} agent <"$HOLDFAST_PROMPT_FILE" 2>&1`,
      ].join('\n'),
      env: {
        HOLDFAST_GATEWAY: `http://127.0.0.1:${PORT}`,
        HOLDFAST_TOKEN: gateway.token,
        HOLDFAST_MODEL: model.id,
        HOLDFAST_PROMPT_FILE: prompt,
        HOLDFAST_SEED: String(seed),
      },
      readable: [folder, ...agent.reads],
      limits: limitsFor(codingTask.coding),
      onStart: listener.onStart,
      stop: listener.stop,
    })
  } finally {
    await gateway.close()
  }
}
