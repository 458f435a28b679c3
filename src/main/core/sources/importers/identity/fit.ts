// How well two pieces of a run fit as parts of one attempt.
import { isAbsolute } from 'node:path'
import type { HeldPart } from '#core/benchmark/imports/holdings.ts'
import type { SlottedPart } from '#core/benchmark/traces/fold.ts'
import type { Params } from '#shared/api/index.ts'
import { agreesWith, isSamePath } from './likeness.ts'
import { bareName } from './naming.ts'
import { DID_NOT_RUN, fileName, hasUsualName, type RunPlace } from './run-folder.ts'

/** A trajectory, prediction or verdict, as one file gave it. */
export interface Piece extends SlottedPart {
  digest: string
  source: string | null
  file: string
  place: RunPlace
  /** It is of the import that is under way. */
  isFresh: boolean
}

/** A trace that a run's files have made. */
export interface Attempt {
  ref: number
  model: string | null
  pieces: Piece[]
}

export function evaluationOf({ place }: Piece): string {
  return `${place.folder} ${place.ownName}`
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

/** How well a piece fits a trace. `null` if it is of another attempt. `isUnclear` names what it contradicts. */
export function fitOf(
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

export function isVerdict({ slot }: SlottedPart): boolean {
  return slot === 'report' || slot === 'verdict'
}
