import { diffTrees } from '#core/lib/patches/patch.ts'
import { type CommandResult, describeStop } from '#core/lib/sandbox/supervise.ts'
import type { Json } from '#shared/model/json.ts'
import { excerpt } from '#shared/text/display.ts'
import { type AgentAttempt, launch, limitsFor } from '../agents/launch.ts'
import { programsOfAgent } from '../agents/program.ts'
import { makeRepository } from '../coding/git-workspace.ts'
import { gradeCandidate } from '../coding/grade-candidate.ts'
import { inWorkspace } from '../coding/in-workspace.ts'
import type { SandboxContext } from '../coding/sandbox-context.ts'
import { shortened } from '../coding/shorten.ts'
import { snapshotsOf } from '../coding/tools/workspace.ts'
import { type AgentSession, startSession } from './agent-session.ts'
import { type Ask, type Attempted, CallFailed, wasCut } from './work.ts'
import { AgentFault, recordEpisode } from './work-on-code.ts'

const LOG_LINES = 60

/** Lets the agent work in a box that holds only `repo/`, and grades what it leaves as any other patch. */
export async function workAsAgent(
  sandboxed: SandboxContext,
  attempt: AgentAttempt,
  ask: Ask,
): Promise<Attempted | null> {
  const { agent, model, codingTask } = attempt
  let patchNow = (): string => ''
  let log = ''
  const session = startSession(attempt, ask, () => patchNow())
  const { episode } = session
  episode.playback.byAgent = true
  const programs = [...new Set([...codingTask.programs, ...programsOfAgent(agent)])]
  const attempted = await recordEpisode(sandboxed, codingTask, model, session, async () => {
    await inWorkspace(sandboxed, { ...codingTask, programs }, codingTask.repo, async (box) => {
      await makeRepository(box, codingTask)
      const snapshots = snapshotsOf(box.workspace, codingTask)
      patchNow = () => diffTrees(codingTask.repo, snapshots.take())
      const ran = await launch(box, attempt, session).finally(session.finish)
      log = shortened(box.tidy(ran.stdout + ran.stderr).trim(), LOG_LINES)
      episode.setPatch(patchNow())
      conclude(attempt, session, ran, log)
    })
    return gradeCandidate(sandboxed, codingTask, episode.patch)
  })
  if (!attempted) return null
  const refused = [...session.refusals].map(([reason, count]) => `${count} × ${reason}`).join('\n')
  const metadata: Record<string, Json> = {
    ...attempted.content.metadata,
    agent: agent.name,
    agentVersion: agent.version,
    ...(log && { agentOutput: log }),
    ...(refused && { gatewayRefused: refused }),
  }
  return { ...attempted, content: { ...attempted.content, metadata } }
}

/** Sets the attempt's status. Throws if the attempt ended by a fault that says nothing about the agent's skill. */
function conclude(
  { codingTask }: AgentAttempt,
  session: AgentSession,
  { exit, stopped }: CommandResult,
  log: string,
): void {
  const { episode, calls, replies, setback } = session
  if (setback instanceof CallFailed && setback.endedBy)
    return void episode.end(setback.endedBy, setback.message)
  if (setback instanceof Error) throw setback
  const isUnanswered = replies.length === 0 && !calls.some(wasCut)
  if (isUnanswered || (setback && exit !== 0 && !stopped)) {
    const [refusal] = setback ? [setback] : session.refusals.keys()
    const causes = [
      isUnanswered ? 'The agent got no reply from the model.' : 'The agent could not go on.',
      refusal && `The gateway refused a request: ${refusal}`,
      stopped ? 'It was stopped at a limit.' : `It exited with code ${exit}.`,
      log && `It printed: ${excerpt(log.slice(-500), 500)}`,
    ]
    throw new AgentFault(causes.filter(Boolean).join(' '))
  }
  if (episode.status !== 'completed') return
  if (stopped) episode.end('crashed', describeStop(stopped, limitsFor(codingTask.coding)))
  else if (exit !== 0) episode.end('crashed', `The agent exited with code ${exit}`)
}
