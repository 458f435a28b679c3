import { isCoding } from '#core/benchmark/tasks/coding-task.ts'
import { readPatch } from '#core/benchmark/traces/read.ts'
import type { Grading, Playback } from '#shared/model/playback.ts'
import type { Step } from '#shared/model/trace.ts'
import { gradePatch } from '../../coding/grade.ts'
import { loadCodingTask } from '../../coding/loaded-task.ts'
import { workOf } from '../../coding/play.ts'
import type { SandboxContext } from '../../coding/sandbox-context.ts'
import type { ReplayCheck } from './comparison.ts'
import { compareLedger, compareTests, type ReplayedTrace, replyOf } from './record.ts'

/** Reads each recorded response again, and grades the patch again. The agent's own program is not run. */
export async function replayAgent(
  sandboxed: SandboxContext,
  record: ReplayedTrace,
  steps: Step[],
  playback: Playback,
  recorded: Grading | null,
): Promise<ReplayCheck[]> {
  const { db, traceId, folded, calls, scoredPacket } = record
  const replies = calls.flatMap((call): ReplayCheck[] => {
    if (!call.usage) return []
    const step = steps[call.usage.step]
    const reply = replyOf(call)
    const at = call.usage.step + 1
    return [
      [at, 'the text', step?.text, reply?.text, true],
      [at, 'the tool calls', JSON.stringify(step?.toolCalls ?? []), JSON.stringify(reply?.toolCalls), true],
    ]
  })
  if (folded.facts.status === 'error' || !isCoding(scoredPacket)) return replies
  const patch = readPatch(db, traceId) ?? ''
  const grading = await gradePatch(sandboxed, loadCodingTask(db, scoredPacket), patch)
  const work = workOf({ steps: steps.map(({ images: _, ...step }) => step), patch, playback }, grading)
  const end = steps.length + 1
  return [
    ...replies,
    ...compareTests(end, record, recorded, grading),
    ...compareLedger(end, record, folded.holder('output')?.part.output ?? '', work),
  ]
}
