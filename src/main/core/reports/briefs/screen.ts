import { corpusBeside, vaultCorpus } from '#core/benchmark/holdouts/corpus.ts'
import { findLeaks, fixFor, type Passage, suitePassages } from '#core/benchmark/holdouts/gate.ts'
import { statedAnswers } from '#core/benchmark/holdouts/stated-answers.ts'
import type { SuiteDefinition } from '#core/benchmark/tasks/suites.ts'
import { requireTask } from '#core/benchmark/tasks/tasks.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Leak, Place } from '#shared/api/briefs.ts'
import type { Reporter } from '#shared/api/events.ts'
import { CORRECTION_LABEL, PROSE_LABELS, type ProseField } from '#shared/text/brief-prose.ts'
import type { Evidence } from './evidence.ts'
import type { GatheredExample } from './gather-examples.ts'
import type { GatheredTask } from './gather-tasks.ts'
import type { GatheredTrace } from './gather-traces.ts'
import { relabel } from './relabel.ts'

interface Sources {
  suite: SuiteDefinition
  tasks: GatheredTask[]
  traces: GatheredTrace[]
  examples: GatheredExample[]
}

const SHORTEST_TELLING_ID = 8
const LABEL: Place = { kind: 'suite', field: 'labels' }

/** Takes all of the evidence's free text to the holdout gate. */
export function screen(
  db: ReadDb,
  evidence: Evidence,
  sources: Sources,
  reporter: Reporter,
): { evidence: Evidence; leaks: Leak[] } {
  const labels = new Set<string>()
  relabel(evidence, (text) => {
    labels.add(text)
    return text
  })
  const quoted = sources.traces
    .filter(({ outside }) => outside.shown?.notes.length)
    .map(({ traceId }) => traceId)
  const found = findLeaks(
    [...requiredText(evidence, sources), ...[...labels].map((text) => ({ text, place: LABEL }))],
    evidence.owner === undefined
      ? vaultCorpus(db, { suite: sources.suite.id, quoted }, reporter)
      : corpusBeside(db, sources.suite.id, new Set(ownersHoldouts(sources.tasks)), reporter),
  )
  // A label is not worth refusing a brief for; one that gives a holdout away is left out.
  const telling = [...new Set(found.filter(({ place }) => place === LABEL).map(({ text }) => text))]
  const standIns = new Map(
    telling.map((text, index) => [text, index === 0 ? 'withheld' : `withheld ${index + 1}`]),
  )
  return {
    evidence: standIns.size > 0 ? relabel(evidence, (text) => standIns.get(text) ?? text) : evidence,
    leaks: [
      ...found.filter(({ place }) => place !== LABEL),
      ...(evidence.owner === undefined
        ? [...namedTraces(evidence, sources), ...ownAnswers(db, sources)]
        : []),
    ],
  }
}

function ownersHoldouts(tasks: GatheredTask[]): string[] {
  return tasks
    .filter(({ outside }) => outside.split === 'holdout' && outside.title !== undefined)
    .map(({ id }) => id)
}

/** The gate passes a short value, which could be anyone's. On its own task's trace it is the answer. */
function ownAnswers(db: ReadDb, { suite, traces }: Sources): Leak[] {
  return traces.flatMap(({ traceId, task, outside: { split, shown } }) =>
    (split === 'holdout' ? (shown?.notes ?? []) : []).flatMap(({ note }) =>
      statedAnswers(requireTask(db, suite.id, task.id).packet, note).map(
        (passage): Leak => ({
          place: { kind: 'note', traceId },
          task: task.id,
          secret: 'expected value',
          passage,
          fix: fixFor({ kind: 'note', traceId }),
        }),
      ),
    ),
  )
}

/** An imported id can be the vendor's own, and so a key into its logs. */
function namedTraces(evidence: Evidence, sources: Sources): Leak[] {
  const written = [...requiredText(evidence, sources)].filter(
    ({ place, text }) => text && (place.kind === 'brief' || place.kind === 'note'),
  )
  if (written.length === 0) return []
  return sources.traces
    .filter(({ traceId, outside }) => outside.split === 'holdout' && traceId.length >= SHORTEST_TELLING_ID)
    .flatMap(({ traceId, task }) =>
      written
        .filter(({ text }) => text.includes(traceId))
        .map(
          ({ place }): Leak => ({
            place,
            task: task.id,
            secret: 'name',
            passage: traceId,
            fix: "Remove the trace's id.",
          }),
        ),
    )
}

function* requiredText(
  { caveats, candidates, prose, seals, correction, carriedOver }: Evidence,
  { suite, tasks, traces, examples }: Sources,
): Generator<Passage> {
  yield* suitePassages(suite)
  for (const text of caveats) yield { text, place: { kind: 'suite', field: 'imports' } }
  if (correction) yield { text: correction.reason, place: { kind: 'brief', field: CORRECTION_LABEL } }
  for (const { version } of [...seals, ...(carriedOver ? [carriedOver] : [])])
    yield { text: version, place: { kind: 'suite', field: 'sealed version' } }
  for (const [field, text] of Object.entries(prose))
    yield { text, place: { kind: 'brief', field: PROSE_LABELS[field as ProseField] } }
  for (const [text, traceId] of new Map(traces.map(({ outside, traceId }) => [outside.model, traceId])))
    if (text !== null) yield { text, place: { kind: 'trace', traceId, field: "model's name" } }
  for (const { shownAs: text } of candidates)
    if (text) yield { text, place: { kind: 'brief', field: 'Names' } }
  for (const { trace, outside } of examples)
    for (const field of ['title', 'prompt', 'patch', 'answer'] as const)
      yield { text: outside[field] ?? '', place: { kind: 'trace', traceId: trace.traceId, field } }
  for (const { id, outside } of tasks)
    if (outside.title) yield { text: outside.title, place: { kind: 'task', task: id, field: 'title' } }
  const attempted = new Set(traces.map(({ outside }) => outside.model))
  for (const { model: text } of candidates)
    if (!attempted.has(text)) yield { text, place: { kind: 'suite', field: "models' names" } }
  for (const { id, outside } of tasks)
    if (outside.split === 'public') yield { text: id, place: { kind: 'task', task: id, field: 'id' } }
  for (const {
    traceId,
    task,
    outside: { shown },
  } of traces) {
    if (shown?.publicTitle)
      yield { text: shown.publicTitle, place: { kind: 'task', task: task.id, field: 'public title' } }
    for (const { note, reviewer } of shown?.notes ?? [])
      for (const text of [note, reviewer]) yield { text, place: { kind: 'note', traceId } }
  }
}
