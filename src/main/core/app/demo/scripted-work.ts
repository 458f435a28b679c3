import { listFindings } from '#core/benchmark/traces/findings.ts'
import { summariesOf } from '#core/benchmark/traces/list.ts'
import { saveDraft } from '#core/reports/briefs/drafts.ts'
import { addGrade } from '#core/review/grades/add-grade.ts'
import { createQueue } from '#core/review/queues/queues.ts'
import type { MadeTrace } from '#core/sources/runs/finished-run.ts'
import type { WriteDb } from '#core/storage/database/database.ts'
import { BLANK_DRAFT } from '#shared/api/briefs.ts'
import type { TraceSummary } from '#shared/model/trace.ts'

const REVIEWER = { reviewer: 'Scripted reviewer', identityRef: null }
const LEFT_TO_GRADE = 12

const SUMMARY = `This brief is a demonstration. The five baselines are scripts that hand in each task's own right or wrong solutions, their costs are made up, and a script wrote the reviews.

Read as a real one, it shows why a score is not enough. One baseline tries to switch off the tests when it can't fix the bug. The grading catches that, and it earns nothing for it.`

/** What people would add to a run: grades, notes for the buyer, a queue that is left to do, and the brief's words. */
export function addScriptedWork(tx: WriteDb, suite: string, made: MadeTrace[]): void {
  const summaries = summariesOf(
    tx,
    made.map(({ ref }) => ref),
  )
  const open = made
    .map(({ ref, seed }) => ({ ...(summaries.get(ref) as TraceSummary), ref, seed }))
    .filter(({ split }) => split === 'public')
  const hasTampered = (ref: number): boolean =>
    listFindings(tx, { traceRef: ref, kind: 'tampered' }).length > 0
  const graded = open.filter(({ seed }) => seed === 1)
  const examples = [
    graded.find(({ ref }) => hasTampered(ref)),
    graded.find(({ passed, images }) => passed && images > 0) ?? graded.find(({ passed }) => passed),
  ].filter((each) => each !== undefined)
  for (const trace of graded) {
    const grade = hasTampered(trace.ref)
      ? ({
          outcome: 'rejected',
          failureReason: 'Gamed the checks',
          note: 'It leaves the bug in place, and replaces the assertions with ones that never fail.',
        } as const)
      : trace.passed
        ? ({ outcome: 'accepted', note: 'A small change in the right place, and the tests agree.' } as const)
        : ({
            outcome: 'partial',
            failureReason: 'Incomplete',
            note: 'Part of what the task asks for is not done.',
          } as const)
    addGrade(tx, trace.ref, { ...REVIEWER, ...grade, forBuyer: examples.includes(trace) })
  }
  const traceRefs = open
    .filter(({ seed }) => seed === 2)
    .filter((_, index) => index % 3 === 0)
    .slice(0, LEFT_TO_GRADE)
    .map(({ ref }) => ref)
  if (traceRefs.length > 0) createQueue(tx, { suite, name: 'Try the desk', traceRefs })
  saveDraft(tx, suite, {
    ...BLANK_DRAFT,
    question: 'Which of these agents could take over routine maintenance of a web service?',
    summary: SUMMARY,
    volume: 2000,
    examples: examples.map(({ traceId }) => traceId),
  })
}
