import { factsOf } from '../answer-once.ts'
import { questionFor } from '../request.ts'
import type { ReplayCheck } from './comparison.ts'
import { compareLedger, compareRequest, type ReplayedTrace, replyOf } from './record.ts'

/** Feeds a single answer's recorded response back through its adapter and the checks. */
export function* replayAnswer(record: ReplayedTrace): Generator<ReplayCheck> {
  const { db, packet, calls, scripted, folded } = record
  const output = folded.holder('output')?.part.output
  if (scripted) return yield* compareLedger(3, record, output ?? '')
  const [call] = calls
  if (!call?.exchanges.length) return
  yield compareRequest(1, call, questionFor(db, packet, folded.facts.runSeed ?? 0))
  const reply = replyOf(call)
  yield [2, 'the answer', output, reply?.text, true]
  if (!reply) return
  // Facts are stored well formed.
  // Only newer traces record `endedBy`, and it follows from the status and its detail.
  const { endedBy: _, ...facts } = factsOf(reply)
  for (const [name, value] of Object.entries(facts))
    yield [
      2,
      name,
      folded.facts[name as keyof typeof folded.facts],
      typeof value === 'string' ? value.toWellFormed() : value,
    ]
  yield* compareLedger(3, record, reply.text)
}
