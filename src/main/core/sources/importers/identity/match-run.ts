import { isAbsolute } from 'node:path'
import type { HeldPart } from '#core/benchmark/imports/holdings.ts'
import { fold, type SlottedPart } from '#core/benchmark/traces/fold.ts'
import { type PartOrigin, partsOf, type StoredPart } from '#core/benchmark/traces/parts.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Params } from '#shared/api/index.ts'
import { agreesWith, isSamePath, Unclear } from './likeness.ts'
import { bareName } from './naming.ts'
import type { PreparedTrace } from './prepared.ts'
import {
  DID_NOT_RUN,
  fileName,
  hasUsualName,
  placeOfRecord,
  type RunPlace,
  resultsPlaceOf,
} from './run-folder.ts'

/** A trajectory, prediction or verdict, as one file gave it. */
interface Piece extends SlottedPart {
  digest: string
  source: string | null
  file: string
  place: RunPlace
  /** It is of the import that is under way. */
  isFresh: boolean
}

export interface RunImport extends Pick<Params<'imports.run'>, 'model' | 'changedRows'> {
  /** The ref of the import's first file. */
  batchRef: number
  /** What the import's earlier files held of each part, where that is not stored yet. */
  heldInRuns: Map<number, HeldPart[]>
  /** For each evaluation, the folder of the attempts that its verdicts have joined. */
  evaluated: Map<string, string>
}

// How surely two files are of one run.
const APART = 0
const NEAR = 1
const MOVED = 2
const TOGETHER = 3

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

/** A trace that a run's files have made. */
interface Attempt {
  ref: number
  model: string | null
  pieces: Piece[]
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

function evaluationOf({ place }: Piece): string {
  return `${place.folder} ${place.ownName}`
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

/** How well a piece fits a trace. `null` if it is of another attempt. `isUnclear` names what it contradicts. */
function fitOf(
  piece: Piece,
  { pieces, model }: Attempt,
  run: RunImport,
): { rank: number; isUnclear?: string } | null {
  const names = [model, ...pieces.flatMap((each) => namesOf(each))]
  const isAlike = namesOf(piece, run.model).some((name) => names.some((other) => isOneModel(name, other)))
  const hasPatch =
    piece.part.patch !== undefined && pieces.some(({ part }) => part.patch === piece.part.patch)
  const closeTo = (other: Piece): number =>
    closeness(piece, other, { isAlike, hasPatch, isNamed: run.model !== undefined })
  const close = Math.max(APART, ...pieces.map(closeTo))
  const isOfRun = pieces.some(({ place }) => isRunIdOf(piece.place, place) || isRunIdOf(place, piece.place))
  const isExact = namesOf(piece, run.model).some((name) => name === model)
  const isLikeRest = pieces.some(
    (each) => !isVerdict(each) && each.place.folder === run.evaluated.get(evaluationOf(piece)),
  )
  const rank = (isHeld: boolean, isFree: boolean): number =>
    [
      close === TOGETHER,
      isOfRun,
      isHeld,
      isFree,
      hasPatch,
      isExact,
      isAlike,
      isLikeRest,
      close === MOVED,
    ].reduce((sum, each) => 2 * sum + Number(each), 0)

  const evaluations = isVerdict(piece) ? pieces.filter(isVerdict) : []
  const others = evaluations.filter((other) => isOtherEvaluation(piece, other))
  if (others.length > 0 && !evaluations.some(({ place }) => place.ownName === piece.place.ownName)) {
    const isOfAttempt = pieces.some((each) => !isVerdict(each) && closeTo(each) > APART)
    return (hasPatch && isAlike) || (isOfAttempt && piece.part.patch === undefined)
      ? evaluatedAgain(piece, others, hasPatch, run)
      : null
  }
  const rivals = pieces.filter((each) => each.slot === piece.slot && !others.includes(each))
  if (rivals.length === 0) {
    const hasOwnVerdict =
      isVerdict(piece) &&
      close < TOGETHER &&
      pieces.some((other) => isVerdict(other) && closeTo(other) === APART)
    return close === APART || hasOwnVerdict ? null : { rank: rank(false, true) }
  }

  // Files that are imported together are separate attempts, but for the files of one run that repeat each other.
  if (rivals.some((rival) => rival.isFresh && (closeTo(rival) < TOGETHER || areTwoLists(piece, rival))))
    return null
  const equal = rivals.filter((rival) => isEqual(piece, rival))
  const adds = run.changedRows === 'add'
  if (!isVerdict(piece)) {
    // A transcript, or a whole file of predictions, is the same attempt under any folder's name.
    const isSame = (rival: Piece): boolean =>
      closeTo(rival) === TOGETHER ||
      (!adds && (closeTo(rival) === MOVED || piece.slot === 'attempt' || rival.source === piece.source))
    return equal.some(isSame) ? { rank: rank(true, false) } : null
  }

  if (rivals.every((rival) => closeTo(rival) === APART) && close < TOGETHER) return null
  const isBare = pieces.every(isVerdict)
  if (
    adds &&
    !rivals.some(
      (rival) => closeTo(rival) === TOGETHER && (!isBare || rival.isFresh || rival.source === piece.source),
    )
  )
    return null
  // The same file with another verdict is a new evaluation. Anywhere else, it may be another run.
  const isRewritten = rivals.some(({ file, isFresh }) => isFresh || (isAbsolute(file) && file === piece.file))
  const contradicts =
    equal.length === 0 && rivals.some(({ part }) => part.ledger?.verdict === !piece.part.ledger?.verdict)
  return {
    rank: rank(equal.length > 0, false),
    isUnclear: contradicts && !isRewritten && run.changedRows === undefined ? 'an earlier import' : undefined,
  }
}

/** The same attempt under another run id. It is the last resort, after any attempt that has no verdict yet. */
function evaluatedAgain(
  piece: Piece,
  others: Piece[],
  hasPatch: boolean,
  run: RunImport,
): ReturnType<typeof fitOf> {
  if (run.changedRows === 'add') return null
  // A run lists an instance whose tests never ended as not resolved, and writes no report for it.
  const [decided] = others.filter(
    ({ slot, part }) => part.ledger && (slot === 'report' || part.ledger.rows[0]?.evidence !== DID_NOT_RUN),
  )
  const isRetry = decided === undefined || piece.part.ledger?.rows[0]?.evidence === DID_NOT_RUN
  const contradicts = !isRetry && decided.part.ledger?.verdict === !piece.part.ledger?.verdict
  return {
    rank: Number(hasPatch) - 2,
    isUnclear: contradicts && !run.changedRows ? 'another evaluation of the same attempt' : undefined,
  }
}

function closeness(
  one: Piece,
  other: Piece,
  known: { isAlike: boolean; hasPatch: boolean; isNamed: boolean },
): number {
  const [a, b] = [one.place, other.place]
  const isTogether = isSamePath(a.folder, b.folder)
  const isUnplaced = !a.folder || !b.folder
  if (a.ownName && b.ownName)
    return a.ownName !== b.ownName ? APART : isTogether || a.folder === b.folder ? TOGETHER : MOVED
  if (!a.ownName && !b.ownName && !isUnplaced) {
    if (isTogether) return TOGETHER
    if (fileName(a.folder) === fileName(b.folder)) return MOVED
  }

  // From here on the folders don't settle it, so the model's name or the patch must.
  const [evaluated, beside] = a.ownName ? [one, other] : [other, one]
  const namesNoModel = !beside.part.facts.model || beside.part.facts.modelNamedBy === 'folder'
  const agrees = known.isAlike || (known.hasPatch && (isTogether || namesNoModel))
  if (isTogether)
    return agrees || (namesNoModel && evaluated.slot === 'report' && isVerdict(beside)) ? TOGETHER : APART
  if (!agrees) return APART
  if (isUnplaced) return one.file === other.file ? TOGETHER : NEAR
  const isSupported = known.hasPatch || evaluated.place.ownName !== undefined
  return (isSupported && areNeighbours(a.folder, b.folder)) ||
    (known.isNamed && isVerdict(one) && !isVerdict(other))
    ? NEAR
    : APART
}

/** One lies within the other's parent. A path from a browser has no parent to compare. */
function areNeighbours(one: string, other: string): boolean {
  const isUnder = (folder: string, peer: string): boolean =>
    !isAbsolute(peer) || folder.startsWith(peer.slice(0, peer.lastIndexOf('/') + 1))
  return isUnder(one, other) || isUnder(other, one)
}

/** Whether the harness's run is named after the other's folder. */
function isRunIdOf({ ownName }: RunPlace, other: RunPlace): boolean {
  return (
    other.ownName === undefined &&
    other.folder !== '' &&
    Boolean(ownName?.endsWith(`.${fileName(other.folder)}`))
  )
}

function isOtherEvaluation({ place }: Piece, other: Piece): boolean {
  return Boolean(place.ownName && other.place.ownName) && place.ownName !== other.place.ownName
}

/** Such as first.jsonl and second.jsonl, and unlike preds.json and all_preds.jsonl. */
function areTwoLists(one: Piece, other: Piece): boolean {
  const isOwn = ({ file, slot }: Piece): boolean =>
    slot === 'prediction' && !hasUsualName(file) && !/\.pred$/i.test(file)
  return one.file !== other.file && isOwn(one) && isOwn(other)
}

function namesOf({ part, place }: Piece, given?: string): string[] {
  const named = part.facts.modelNamedBy !== 'file' ? given : undefined
  // SWE-agent and OpenHands name their predictions after the run's folder.
  return [
    named,
    part.facts.model,
    place.ownName === undefined && part.facts.modelNamedBy !== 'folder' && place.model,
  ].flatMap((name) => name || [])
}

function isOneModel(one: string, other: string | null): boolean {
  return other !== null && bareName(one.replaceAll('__', '/')) === bareName(other.replaceAll('__', '/'))
}

function isEqual(piece: Piece, stored: Piece): boolean {
  if (piece.digest === stored.digest || piece.source === stored.source) return true
  return (
    stored.source === null &&
    (isVerdict(piece)
      ? stored.part.ledger?.verdict === piece.part.ledger?.verdict
      : agreesWith(stored.part, piece.part))
  )
}

function isVerdict({ slot }: SlottedPart): boolean {
  return slot === 'report' || slot === 'verdict'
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
