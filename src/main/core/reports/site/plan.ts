import { textsIn, vaultCorpus, versionsOfSplit } from '#core/benchmark/holdouts/corpus.ts'
import { findLeaks, type Passage, refuseLeaks, suitePassages } from '#core/benchmark/holdouts/gate.ts'
import { freshHandles } from '#core/benchmark/holdouts/handles.ts'
import { nearDuplicates } from '#core/benchmark/holdouts/near-duplicates.ts'
import { fileText } from '#core/benchmark/holdouts/readings.ts'
import { refuseIfSolves, solvedByIn } from '#core/benchmark/holdouts/solved-by.ts'
import { blankRows } from '#core/benchmark/scoring/score-answer.ts'
import { requireSuite } from '#core/benchmark/tasks/suites.ts'
import { currentTasks } from '#core/benchmark/tasks/tasks.ts'
import { readBlob } from '#core/storage/database/blobs.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Leak } from '#shared/api/briefs.ts'
import type { Reporter } from '#shared/api/events.ts'
import { readLeaderboard } from '../analysis/read.ts'
import type { SiteSummary } from './index-page.ts'
import { readPublicTrace } from './public-trace.ts'
import type { PublicTask } from './task-page.ts'

export interface SitePlan extends Omit<SiteSummary, 'publishedAt' | 'tasks'> {
  id: string
  tasks: (PublicTask & { traces: number; traceIds: string[] })[]
  /** Traces whose content overlaps a holdout. Nobody can reword a trace, so it is left out and not refused. */
  withheld: Set<string>
}

/** Decides what the site will hold, and takes all of it through the gate. */
export function planSite(db: ReadDb, id: string, reporter: Reporter): SitePlan {
  const suite = requireSuite(db, id)
  const all = currentTasks(db, id)
  const holdouts = all.filter((task) => task.packet.split === 'holdout')
  const handles = freshHandles(holdouts.map((task) => task.id))
  const leaderboard = readLeaderboard(db, id)
  const tasks = all
    .filter((task) => task.packet.split === 'public')
    .map((task, index) => {
      const traceIds = db
        .all<{ id: string }>(
          'SELECT trace_id AS id FROM visible_traces WHERE task_ref = ? ORDER BY model, ref',
          task.taskRef,
        )
        .map((row) => row.id)
      const { canary: _, samples: __, ...packet } = task.packet
      return {
        ...task,
        packet: { ...packet, replaces: handles.get(packet.replaces ?? '') ?? packet.replaces },
        rows: blankRows(packet.checks ?? [], suite.rubric ?? {}),
        slug: `${index + 1}-${task.id
          .toLowerCase()
          .replace(/[^a-z0-9]+/g, '-')
          .slice(0, 60)}`,
        traces: traceIds.length,
        traceIds,
      }
    })

  function* passages(): Generator<Passage> {
    yield* suitePassages(suite)
    for (const text of [...leaderboard.models.map((each) => each.model), ...leaderboard.caveats])
      yield { text, place: { kind: 'suite', field: 'imports' } }
    for (const { id: task, packet } of holdouts)
      yield { text: packet.publicTitle ?? '', place: { kind: 'task', task, field: 'public title' } }
    for (const task of tasks) yield* taskPassages(db, task)
  }
  const leaks = findLeaks(passages(), vaultCorpus(db, { suite: id }, reporter))
  const elsewhere = versionsOfSplit(db, 'holdout', reporter)
    .filter((each) => each.current && each.suite !== id)
    .map(({ suite, id, packet: { split, prompt } }) => ({ id: `${suite}/${id}`, packet: { split, prompt } }))
  // Compared apart, so that one suite's prompts don't pass as boilerplate in the other's.
  const twins = [...twinLeaks(all), ...twinLeaks([...tasks, ...elsewhere])]
  refuseLeaks([...leaks.filter((leak) => leak.place.kind !== 'trace'), ...twins])
  const solvedBy = solvedByIn(db)
  for (const task of tasks)
    refuseIfSolves(
      task.id,
      solvedBy([task]),
      'Nothing was written. Make it a holdout, or retire what it gives away.',
    )
  return {
    id,
    title: suite.title,
    version: suite.version,
    leaderboard,
    tasks,
    holdouts: holdouts
      .map((task) => ({ handle: handles.get(task.id) as string, publicTitle: task.packet.publicTitle }))
      .sort((a, b) => (a.handle < b.handle ? -1 : 1)),
    withheld: new Set([
      ...leaks.flatMap(({ place }) => (place.kind === 'trace' ? [place.traceId] : [])),
      ...tracesOfSecretVersions(db, id),
    ]),
  }
}

/** Traces that answered an earlier, secret wording of a task. Making a task public releases only its present wording. */
function tracesOfSecretVersions(db: ReadDb, suite: string): string[] {
  return db
    .all<{ id: string }>(
      `SELECT t.trace_id AS id FROM current_tasks k
       JOIN task_versions v ON v.task_ref = k.ref JOIN visible_traces t ON t.task_ref = k.ref AND t.task_version = v.version
       WHERE k.suite = ? AND k.split = 'public' AND v.split = 'holdout' AND v.packet ->> 'prompt' IS NOT NULL
         AND json_extract(v.packet, '$.prompt', '$.files') != json_extract(k.packet, '$.prompt', '$.files')`,
      suite,
    )
    .map((row) => row.id)
}

function* taskPassages(
  db: ReadDb,
  { id: task, packet, traceIds }: SitePlan['tasks'][number],
): Generator<Passage> {
  const inputs = (packet.files ?? []).filter((file) => file.input).map((file) => readBlob(db, file.sha256))
  for (const [field, value] of Object.entries({
    id: task,
    ...packet,
    'input files': inputs.map(fileText),
  })) {
    yield { text: textsIn(value).join('\n'), place: { kind: 'task', task, field } }
  }
  for (const traceId of traceIds) {
    const { notes, content } = readPublicTrace(db, traceId)
    for (const { note } of notes) yield { text: note ?? '', place: { kind: 'note', traceId } }
    const toolKeys = content.steps
      .flatMap((step) => step.toolCalls ?? [])
      .map(({ input }) => JSON.stringify(input))
    yield {
      text: [...textsIn(content), ...toolKeys].join('\n'),
      place: { kind: 'trace', traceId, field: 'content' },
    }
  }
}

/** The gate lets public text through, so a public task that is nearly the same as a holdout needs this separate check. */
function twinLeaks(tasks: Parameters<typeof nearDuplicates>[0]): Leak[] {
  return nearDuplicates(tasks).map(({ holdout, open, similarity }) => ({
    place: { kind: 'task', task: open, field: 'prompt' },
    passage: `${Math.round(similarity * 100)}% of the prompt of ${open}`,
    task: holdout,
    secret: 'prompt',
    fix: `Rewrite ${open}, or make it a holdout.`,
  }))
}
