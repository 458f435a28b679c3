import { textsIn } from '#core/benchmark/holdouts/corpus.ts'
import { type Passage, suitePassages } from '#core/benchmark/holdouts/gate.ts'
import { requireSuite } from '#core/benchmark/tasks/suites.ts'
import type { CurrentTask } from '#core/benchmark/tasks/tasks.ts'
import { sha256 } from '#core/lib/signing/canonical.ts'
import { gradesOf } from '#core/review/grades/grades.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Place } from '#shared/api/briefs.ts'
import type { Reporter } from '#shared/api/events.ts'
import { readScope } from '../audit/audit-task.ts'
import { detailOf } from '../audit/read.ts'
import type { TraceRow } from '../controls/trace-rows.ts'
import type { Dossier, DossierChain, DossierTrace } from './format.ts'

export type DossierContent = Omit<Dossier, 'format' | 'issuedAt' | 'signer' | 'chain'>

export function draftDossier(
  db: ReadDb,
  suite: string,
  task: CurrentTask,
  reporter: Reporter,
): DossierContent {
  const { title, version } = requireSuite(db, suite)
  const scope = readScope(db, suite, reporter)
  const audit = detailOf(db, scope, task)
  const { quality, factors, weakest, verdict, advice, basis, revision, difficulty, split, uncounted } = audit
  const { packet } = task
  const rows = new Map(scope.byTask.get(task.id)?.map((row) => [row.traceId, row]))
  return {
    suite: { id: suite, title, version },
    task: {
      id: task.id,
      version: task.version,
      split,
      difficulty,
      uncounted,
      title: packet.title ?? null,
      source: packet.source ?? null,
      retirementStatus: packet.retirementStatus ?? null,
    },
    quality,
    factors,
    weakest,
    verdict,
    advice,
    basis,
    revision,
    findings: audit.findings.map(({ kind, message }) => ({ kind, message })),
    decisions: audit.decisions.map(({ reason: _, ...decision }) => decision),
    inputs: {
      promptSha256: packet.prompt === undefined ? null : sha256(packet.prompt),
      files: packet.files ?? [],
      pins: packet.pins ?? {},
      seals: db.all(
        `SELECT s.version, root, sealed_at AS sealedAt FROM seals s JOIN sealed_tasks t ON t.seal_ref = s.ref
         WHERE task_ref = ? AND t.version = ? ORDER BY s.ref`,
        task.taskRef,
        task.version,
      ),
    },
    traces: audit.traces.map((trace): DossierTrace => {
      const { ref, createdAt, source, modelVersion, synthetic, lacks } = rows.get(trace.traceId) as TraceRow
      const grades = gradesOf(db, ref)
        .filter(({ current }) => current)
        .map(({ reviewer, outcome, note, forBuyer }) => ({ reviewer, outcome, note: forBuyer ? note : null }))
      return { ...trace, createdAt, source, modelVersion, synthetic, lacks, grades }
    }),
  }
}

export function chainOf(db: ReadDb, taskRef: number): DossierChain {
  const links = db.all<DossierChain['links'][number]>(
    'SELECT seq, at, kind, lower(hex(digest)) AS digest, lower(hex(hash)) AS hash FROM links WHERE chain = ? ORDER BY seq',
    taskRef,
  )
  return { head: links.at(-1)?.hash ?? '', links }
}

/** Every piece of it that a person, and not Holdfast, wrote. */
export function passagesOf({ suite, task, inputs, findings, traces }: DossierContent): Passage[] {
  const at = (place: Place, value: unknown): Passage[] => textsIn(value).map((text) => ({ text, place }))
  const ofTask = {
    id: task.id,
    title: task.title,
    labels: [task.difficulty, task.source, task.retirementStatus],
    files: inputs.files.map(({ path }) => path),
    pins: [inputs.pins.model, inputs.pins.revision],
    phases: findings.flatMap(({ kind, message }) => (kind === 'cliff' ? message : [])),
  }
  return [
    ...suitePassages(suite),
    ...Object.entries(ofTask).flatMap(([field, value]) => at({ kind: 'task', task: task.id, field }, value)),
    ...traces.flatMap(({ traceId, model, modelVersion, source, grades }) => [
      ...Object.entries({ id: traceId, model, modelVersion, source }).flatMap(([field, value]) =>
        at({ kind: 'trace', traceId, field }, value),
      ),
      ...grades.flatMap(({ reviewer, note }) => at({ kind: 'note', traceId }, [reviewer, note])),
    ]),
  ]
}
