import type { Leak } from '#shared/api/briefs.ts'
import type { Leaderboard } from '#shared/leaderboard.ts'
import type { Split, TaskSummary } from '#shared/task.ts'
import type { Status } from '#shared/trace.ts'
import { readLeaderboard, readScoreRows } from '../analysis/read.ts'
import { vaultCorpus } from '../holdouts/corpus.ts'
import { findLeaks, type Passage, suitePassages } from '../holdouts/gate.ts'
import { freshHandles } from '../holdouts/handles.ts'
import type { Reporter } from '../jobs/job.ts'
import { countGraded } from '../review/grades.ts'
import { type SealUse, sealsInUse } from '../seals/store.ts'
import { requireSuite, type SuiteDefinition } from '../suites/suites.ts'
import { TASK_SUMMARY_COLUMNS } from '../suites/tasks.ts'
import type { ReadDb } from '../vault/database.ts'
import { type BuyerNote, buyerNotes, countOverridden } from './reviews.ts'

/** A trace as an outsider may see it: a holdout's task is a handle. */
export interface OutsideTrace {
  task: string
  split: Split
  model: string | null
  status: Status
  score: number | null
  passed: boolean | null
}

export interface Representative extends OutsideTrace {
  publicTitle: string | null
  domain: string | null
  difficulty: string | null
  notes: Omit<BuyerNote, 'traceId'>[]
}

/** All that a brief says. Nothing else reaches its files, and all free text in it has met the gate. */
export interface BriefContent {
  suite: Pick<SuiteDefinition, 'id' | 'title' | 'version'>
  leaderboard: Leaderboard
  tasks: Record<Split, number>
  gradedTraces: number
  overriddenTraces: number
  seals: SealUse[]
  representatives: Representative[]
  traces: OutsideTrace[]
}

export interface DraftedBrief {
  content: BriefContent
  leaks: Leak[]
  /** Stays in the vault: the task behind each handle. */
  handles: Record<string, string>
}

type Task = TaskSummary & { ref: number; publicTitle: string | null }
type Row = ReturnType<typeof readScoreRows>[number]

const MODELS_REPRESENTED = 4

export function draftBrief(db: ReadDb, suiteId: string, reporter: Reporter): DraftedBrief {
  const { id, title, version } = requireSuite(db, suiteId)
  const rows = readScoreRows(db, id)
  const leaderboard = readLeaderboard(db, id, rows)
  const all = db.all<Task>(
    `SELECT ref, ${TASK_SUMMARY_COLUMNS}, packet ->> 'publicTitle' AS publicTitle FROM current_tasks WHERE suite = ?`,
    id,
  )
  const tasks = new Map(all.map((task) => [task.ref, task]))
  const holdouts = all.filter((task) => task.split === 'holdout')
  const handles = freshHandles(holdouts)
  const taskOf = (row: Row): Task => tasks.get(row.task) as Task
  const outside = (row: Row): OutsideTrace => ({
    task: handles.get(taskOf(row)) ?? taskOf(row).id,
    split: taskOf(row).split,
    model: row.model,
    status: row.status,
    score: row.score,
    passed: row.passed === null ? null : row.passed === 1,
  })

  const notes = Map.groupBy(buyerNotes(db, id), (note) => note.traceId)
  const shown = representative(rows, leaderboard, notes)
  const labels = shown.flatMap((row) => labelsOf(taskOf(row)))
  const required: Passage[] = [
    ...suitePassages({ id, title, version }),
    ...leaderboard.caveats.map((text): Passage => ({ text, place: { kind: 'suite', field: 'imports' } })),
    ...modelNames(rows),
    ...shown
      .map(taskOf)
      .flatMap(({ id: task, publicTitle: text }): Passage[] =>
        text ? [{ text, place: { kind: 'task', task, field: 'public title' } }] : [],
      ),
    ...all.flatMap((task): Passage[] =>
      task.split === 'public' ? [{ text: task.id, place: { kind: 'task', task: task.id, field: 'id' } }] : [],
    ),
    ...[...notes.values()]
      .flat()
      .flatMap(({ note, reviewer, traceId }) =>
        [note, reviewer].map((text): Passage => ({ text, place: { kind: 'note', traceId } })),
      ),
  ]
  const found = findLeaks(
    [...required, ...labels],
    vaultCorpus(db, { suite: id, quoted: [...notes.keys()] }, reporter),
  )
  // A label is not worth refusing a brief for; one that gives a holdout away is left out.
  const isLabel = ({ place }: Leak): boolean => place.kind === 'task' && place.field === 'label'
  const withheld = new Set(found.filter(isLabel).map((leak) => leak.text))
  const label = (text: string | null): string | null =>
    text !== null && withheld.has(text) ? 'withheld' : text

  return {
    leaks: found.filter((leak) => !isLabel(leak)),
    handles: Object.fromEntries([...handles].map(([task, handle]) => [handle, task.id])),
    content: {
      suite: { id, title, version },
      leaderboard,
      tasks: { public: all.length - holdouts.length, holdout: holdouts.length },
      gradedTraces: countGraded(db, id),
      overriddenTraces: countOverridden(db, id),
      seals: sealsInUse(db, id),
      representatives: shown.map((row) => ({
        ...outside(row),
        publicTitle: taskOf(row).publicTitle,
        domain: label(taskOf(row).domain),
        difficulty: label(taskOf(row).difficulty),
        notes: (notes.get(row.traceId) ?? []).map(({ traceId: _, ...note }) => note),
      })),
      // By name, because the order of arrival would hint at which holdout is which.
      traces: rows.map(outside).sort((a, b) => (a.task < b.task ? -1 : Number(a.task > b.task))),
    },
  }
}

/** Every trace with a note for the buyer, and a pass and a failure of each leading model. */
function representative(rows: Row[], { models }: Leaderboard, notes: Map<string, BuyerNote[]>): Row[] {
  const noted = rows.filter((row) => notes.has(row.traceId))
  // Trace ids are hashes, so the lowest is an arbitrary pick that stays the same from one preview to the next.
  const candidates = [...noted, ...rows.toSorted((a, b) => (a.traceId < b.traceId ? -1 : 1))]
  const examples = models
    .slice(0, MODELS_REPRESENTED)
    .flatMap(({ model }) =>
      [1, 0].flatMap(
        (passed) => candidates.find((row) => row.model === model && row.passed === passed) ?? [],
      ),
    )
  return [...new Set([...noted, ...examples])]
}

function labelsOf(task: Task): Passage[] {
  return [task.domain, task.difficulty].flatMap((text): Passage[] =>
    text === null ? [] : [{ text, place: { kind: 'task', task: task.id, field: 'label' } }],
  )
}

function modelNames(rows: Row[]): Passage[] {
  const examples = new Map(rows.map(({ model, traceId }) => [model, traceId]))
  return [...examples].flatMap(([text, traceId]): Passage[] =>
    text === null ? [] : [{ text, place: { kind: 'trace', traceId, field: "model's name" } }],
  )
}
