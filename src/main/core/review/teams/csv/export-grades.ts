import { corpusBeside } from '#core/benchmark/holdouts/corpus.ts'
import { holdoutsAmong, recordExposure } from '#core/benchmark/holdouts/exposures.ts'
import { findLeaks, type Passage, refuseLeaks } from '#core/benchmark/holdouts/gate.ts'
import { requireSuite } from '#core/benchmark/tasks/suites.ts'
import { chooseFile, streamToFile } from '#core/lib/files/write-out.ts'
import { BOM, csvLine } from '#core/lib/tables/csv-lines.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { Params } from '#shared/api/index.ts'
import type { GradesExport } from '#shared/api/teams.ts'
import { describeMark, type Grade } from '#shared/model/grade.ts'
import type { Split } from '#shared/model/task.ts'
import { describeAnchor } from '#shared/text/review.ts'
import { gradesOf } from '../../grades/grades.ts'
import { notesOf } from '../../notes/notes.ts'

const FACTS = [
  'traceId',
  'reviewer',
  'outcome',
  'task',
  'model',
  'failureReason',
  'final',
  'signed',
  'blind',
  'sampled',
  'createdAt',
  'forBuyer',
] as const
/** The columns that can quote a task. */
const TEXTS = ['note', 'excerpt', 'marks', 'anchoredNotes'] as const

type Texts = Record<(typeof TEXTS)[number], string>

interface Graded {
  ref: number
  traceId: string
  task: string
  split: Split
  model: string | null
}

export async function exportGrades(
  job: Job,
  { suite, out: typed, to }: Params<'grades.export'>,
): Promise<GradesExport> {
  const { db } = job.vault
  const traces = db.all<Graded>(
    `SELECT t.ref, t.trace_id AS traceId, k.id AS task, k.split, t.model
     FROM visible_traces t CROSS JOIN current_tasks k ON k.ref = t.task_ref
     WHERE t.suite = ? AND t.ref IN (SELECT trace_ref FROM current_grades) ORDER BY t.ref`,
    requireSuite(db, suite).id,
  )
  const lines = [BOM + csvLine([...FACTS, ...TEXTS])]
  const passages: Passage[] = []
  const quoted = new Set<Graded>()
  let withheld = 0
  for (const [done, trace] of traces.entries()) {
    job.progress({ label: 'Writing grades', done, total: traces.length })
    for (const grade of gradesOf(db, trace.ref).filter((each) => each.current)) {
      const texts = textsOf(db, trace.ref, grade)
      const hasText = TEXTS.some((column) => texts[column])
      const isShown = trace.split === 'public' || to !== undefined
      if (hasText && !isShown) withheld += 1
      if (hasText && isShown) {
        quoted.add(trace)
        passages.push({
          text: Object.values(texts).join('\n'),
          place: { kind: 'note', traceId: trace.traceId },
        })
      }
      const facts = { ...grade, ...trace }
      lines.push(
        csvLine([
          ...FACTS.map((column) => facts[column]),
          ...TEXTS.map((column) => (isShown ? texts[column] : '')),
        ]),
      )
    }
  }

  const exposed = holdoutsAmong(
    db,
    [...quoted].map((trace) => trace.ref),
  )
  if (passages.length > 0)
    refuseOtherHoldouts(job, suite, passages, new Set([...quoted].map(({ task }) => task)))
  const out = chooseFile(typed, `${suite}-grades.csv`, { noun: 'a table of grades' })
  await streamToFile(out, lines, () =>
    db.write((tx) => {
      for (const task of exposed)
        recordExposure(tx, task, {
          kind: 'export',
          recipient: to as string,
          reason: 'Notes in a table of grades',
        })
    }),
  )
  return {
    out,
    grades: lines.length - 1,
    withheld,
    holdouts: new Set(exposed.map((task) => task.taskRef)).size,
  }
}

/** A note on one task can quote another. Holdouts' ids are in the table anyway, as in any list. */
function refuseOtherHoldouts(job: Job, suite: string, passages: Passage[], allowed: Set<string>): void {
  const leaks = findLeaks(passages, corpusBeside(job.vault.db, suite, allowed, job))
  refuseLeaks(
    leaks
      .filter(({ secret }) => secret !== 'name')
      .map((leak) => ({ ...leak, fix: leak.fix.replace(', or keep it internal', '') })),
  )
}

function textsOf(db: ReadDb, traceRef: number, { note, excerpt, marks, reviewer }: Grade): Texts {
  return {
    note: note ?? '',
    excerpt: excerpt ?? '',
    marks: marks.map(describeMark).join('\n'),
    anchoredNotes: notesOf(db, traceRef)
      .filter((each) => each.reviewer === reviewer)
      .map(({ anchor, text }) => `On ${describeAnchor(anchor)}: ${text}`)
      .join('\n'),
  }
}
