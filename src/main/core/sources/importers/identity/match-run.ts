import { fold } from '#core/benchmark/traces/fold.ts'
import { type PartOrigin, partsOf, type StoredPart } from '#core/benchmark/traces/parts.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import { type Attempt, evaluationOf, fitOf, isVerdict, type Piece, type RunImport } from './fit.ts'
import { isSamePath, Unclear } from './likeness.ts'
import { bareName } from './naming.ts'
import type { PreparedTrace } from './prepared.ts'
import { placeOfRecord, resultsPlaceOf } from './run-folder.ts'

export interface RunMatch {
  /** The trace that the piece belongs to, if its task has it. */
  trace?: number
  /** Where it is a new attempt: the earlier ones whose file it has written over. */
  overwritten: number[]
}

/** Finds the attempt that a trajectory, prediction or verdict is of. */
export function matchInRun(
  db: ReadDb,
  taskRef: number,
  incoming: PreparedTrace,
  run: RunImport,
  importRef: number,
): RunMatch {
  const {
    task,
    origin,
    source,
    parts: [part],
  } = incoming
  const piece = { ...part, source, file: origin.file, place: placeOfRecord(origin, task.id), isFresh: true }
  const attempts = attemptsAt(db, taskRef, task.id, run, importRef)
  const fitting = attempts.flatMap((attempt) => {
    const fit = fitOf(piece, attempt, run)
    return fit ? { ...attempt, ...fit } : []
  })
  // After a rerun into the same folder, only the verdicts that were there before are of the old attempt.
  const fits = fitting
    .filter(
      (fit) =>
        !isVerdict(piece) ||
        fit.pieces.some((each) => each.source === source) ||
        !fitting.some((other) => overwrites(other, fit)),
    )
    .sort((a, b) => b.rank - a.rank)
  const [best] = fits
  if (!best)
    return {
      overwritten: attempts
        .filter((each) => overwrites({ ref: Infinity, pieces: [piece] }, each))
        .map(({ ref }) => ref),
    }

  if (best.isUnclear) {
    throw new Unclear(
      `It gives ${task.id} another verdict than ${best.model ?? 'its run'} has from ${best.isUnclear}.`,
      'replace-or-add',
      origin.where ?? undefined,
    )
  }
  if (isVerdict(piece)) {
    refuseGuess(
      task.id,
      best,
      fits.filter(({ rank }) => rank === best.rank),
    )
    const evaluated = best.pieces.find((each) => !isVerdict(each))
    if (evaluated) run.evaluated.set(evaluationOf(piece), evaluated.place.folder)
  }
  return { trace: best.ref, overwritten: [] }
}

/** Newest first. An export of Holdfast's brings such traces too. */
function attemptsAt(
  db: ReadDb,
  taskRef: number,
  instance: string,
  run: RunImport,
  importRef: number,
): Attempt[] {
  const sql = `SELECT ref FROM traces t WHERE task_ref = ? AND suite != '' AND (run_name IS NOT NULL
    OR EXISTS (SELECT 1 FROM parts WHERE trace_ref = t.ref AND slot IN ('prediction', 'report', 'verdict'))) ORDER BY ref DESC`
  return db.all<{ ref: number }>(sql, taskRef).flatMap(({ ref }) => {
    const parts = partsOf(db, ref, importRef)
    const { model, modelNamedBy } = fold(parts).facts
    const isOthers =
      run.model !== undefined && modelNamedBy === 'user' && bareName(model ?? '') !== bareName(run.model)
    return isOthers ? [] : { ref, model, pieces: parts.flatMap((each) => piecesOf(db, each, instance, run)) }
  })
}

function overwrites(later: Omit<Attempt, 'model'>, earlier: Attempt): boolean {
  const isOver = (piece: Piece, old: Piece): boolean =>
    !isVerdict(piece) &&
    piece.slot === old.slot &&
    piece.file === old.file &&
    !old.isFresh &&
    piece.place.folder !== '' &&
    isOneMaker(piece, old)
  return (
    later.ref > earlier.ref && later.pieces.some((piece) => earlier.pieces.some((old) => isOver(piece, old)))
  )
}

function isOneMaker({ part }: Piece, other: Piece): boolean {
  return part.facts.model === other.part.facts.model
}

/** A verdict on the wrong attempt would mislead whoever reads the transcript, even where the mean stays the same. */
function refuseGuess(instance: string, best: Attempt, tied: Attempt[]): void {
  if (tied.some(({ model }) => model !== best.model)) {
    throw new BadInput({
      message: `Several models attempted ${instance} in its folder, and it doesn't say whose verdict it is.`,
      remedy: { code: 'name-run-model' },
    })
  }
  const patches = tied.flatMap(
    ({ pieces }) => pieces.find((each) => !isVerdict(each) && each.part.patch)?.part.patch ?? [],
  )
  if (new Set(patches).size > 1)
    throw new BadInput(
      `Several runs of ${best.model} attempted ${instance}, and it doesn't say whose verdict it is. Move it into its run's folder, or import it with the harness's logs.`,
    )
}

/** A verdict that joins no attempt, and that no file, folder or user names a model for, is never guessed at. */
export function refuseUnnamed({ parts: [part] }: PreparedTrace, given: string | undefined): void {
  if (isVerdict(part) && !part.part.facts.model && given === undefined)
    throw new Unclear('Nothing says which model its verdicts are of.', 'name-run-model')
}

/** Once for each file that held it. */
function piecesOf(db: ReadDb, stored: StoredPart, instance: string, run: RunImport): Piece[] {
  if (stored.slot === 'naming' || stored.origin.file === null) return []
  const kept = db.all<{ origin: string; source: string | null; importRef: number }>(
    `SELECT origin, source, import_ref AS importRef FROM (
       SELECT origin, source, import_ref FROM parts WHERE ref = @ref
       UNION ALL SELECT origin, source, import_ref FROM held_parts WHERE part_ref = @ref
     ) WHERE import_ref NOT IN withdrawn_imports`,
    { ref: stored.ref },
  )
  return [
    ...kept.map(({ origin, source, importRef }) => ({
      origin: JSON.parse(origin) as PartOrigin,
      source,
      isFresh: importRef >= run.batchRef,
    })),
    ...(run.heldInRuns.get(stored.ref) ?? []).map((held) => ({ ...held, isFresh: true })),
  ].map(({ origin, source, isFresh }) => ({
    ...stored,
    source,
    isFresh,
    file: origin.file ?? '',
    place: placeOfRecord(origin, instance),
  }))
}

/** The tasks that were attempted in the run that a results file belongs to. */
export function tasksOfRun(db: ReadDb, suite: string, file: string): string[] {
  const { folder, model } = resultsPlaceOf(file)
  const rows = db.all<{ id: string; folder: string }>(
    `SELECT DISTINCT k.id, t.run_path AS folder FROM traces t JOIN tasks k ON k.ref = t.task_ref
     WHERE t.suite = ? AND t.run_name = ?
       AND EXISTS (SELECT 1 FROM parts WHERE trace_ref = t.ref AND import_ref NOT IN withdrawn_imports AND slot IN ('attempt', 'prediction'))`,
    suite,
    model,
  )
  const here = rows.filter((row) => isSamePath(row.folder, folder))
  return (here.length > 0 ? here : rows).map(({ id }) => id)
}
