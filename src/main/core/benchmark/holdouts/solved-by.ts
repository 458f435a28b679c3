import { decodeText } from '#core/lib/documents/decode.ts'
import { addedLines } from '#core/lib/patches/patch.ts'
import { readBlob } from '#core/storage/database/blobs.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import { asProblem, type Problem } from '#shared/api/problem.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { Exposure } from '#shared/api/tasks.ts'
import type { TaskPacket } from '#shared/model/task.ts'
import { inWords } from '#shared/text/display.ts'
import { filesUnder } from '../tasks/coding-task.ts'
import { packetOf } from '../tasks/tasks.ts'
import { type Copied, copyFinder } from './copies.ts'
import { recordExposure } from './exposures.ts'

// Finds tasks whose repository snapshot contains another holdout's fix or hidden tests, as a later commit's does, and public
// copies of a holdout. The gate can't: it lets through whatever the outgoing task itself holds.

export interface SolvedHoldout extends Copied {
  /** The task is public and is a copy of this holdout, so that even its prompt gives the holdout away. */
  isCopy?: boolean
}

type Line = [path: string, text: string]

// A shorter line could be met by chance.
const SHORTEST = 12

type Snapshot = Pick<SolvedHoldout, 'taskRef' | 'version'>

/** The holdouts in use that any of these versions of other tasks copy, or whose fix or hidden tests lie in their `repo/`. */
export type SolvedBy = (snapshots: Snapshot[]) => SolvedHoldout[]

/** It caches each holdout and snapshot, so make a new one after a task changes. */
export function solvedByIn(db: ReadDb, leavingToo = new Set<number>()): SolvedBy {
  const holdouts = db
    .all<SolvedHoldout>(
      `SELECT ref AS taskRef, version, suite, id FROM current_tasks
       WHERE split = 'holdout' AND packet ->> '$.coding.kind' = 'repository'
         AND lower(trim(coalesce(retirement_status, ''))) != 'retired' ORDER BY ref`,
    )
    .filter(({ taskRef }) => !leavingToo.has(taskRef))
  const unseenIn = oncePerVersion(db, (packet) => unseenLines(db, packet))
  const solvedIn = oncePerVersion(db, (packet, taskRef) => {
    if (!packet.coding) return []
    const holds = holdsLine(db, packet)
    const isSolved = (holdout: SolvedHoldout): boolean =>
      unseenIn(holdout).some((lines) => lines.filter(holds).length > lines.length / 2)
    return holdouts.filter((holdout) => holdout.taskRef !== taskRef && isSolved(holdout))
  })
  let findCopies: ReturnType<typeof copyFinder> | undefined
  const copiedIn = oncePerVersion(db, (packet) => {
    findCopies ??= copyFinder(db)
    return findCopies(packet).flatMap((holdout) =>
      leavingToo.has(holdout.taskRef) ? [] : { ...holdout, isCopy: true },
    )
  })
  const hasHoldouts = db.get("SELECT 1 FROM current_tasks WHERE split = 'holdout'") !== undefined
  const isPublic = ({ taskRef }: Snapshot): boolean =>
    db.get("SELECT 1 FROM current_tasks WHERE ref = ? AND split = 'public'", taskRef) !== undefined
  return (snapshots) => {
    const found = [
      ...(holdouts.length > 0 ? snapshots.flatMap(solvedIn) : []),
      ...(hasHoldouts ? snapshots.filter(isPublic).flatMap(copiedIn) : []),
    ]
    return [...new Map(found.map((each) => [each.taskRef, each])).values()]
  }
}

/** Records an exposure for each solved holdout, where the recipient may see holdouts: a pack, or a trusted provider. */
export function exposeSolved(
  tx: WriteDb,
  solved: SolvedHoldout[],
  to: Pick<Exposure, 'kind' | 'recipient'>,
): void {
  for (const holdout of solved)
    recordExposure(tx, holdout, {
      ...to,
      reason: holdout.isCopy
        ? 'A public copy of it was sent'
        : "Its fix or tests were in another task's snapshot",
    })
}

export function refuseIfSolves(task: string, solved: SolvedHoldout[], advice: string | Problem): void {
  const { message, remedy } = asProblem(advice)
  if (solved.length > 0)
    throw new HoldfastError('blocked', { message: `${describeSolved(task, solved)} ${message}`, remedy })
}

export function describeSolved(task: string, solved: SolvedHoldout[]): string {
  const names = inWords(solved.map(({ suite, id }) => `${id} (in ${suite})`))
  const relation = solved.every(({ isCopy }) => isCopy)
    ? `The public task ${task} is a copy`
    : `The snapshot of ${task} holds the fix or the hidden tests`
  return `${relation} of the ${solved.length > 1 ? 'holdouts' : 'holdout'} ${names}.`
}

function oncePerVersion<Found>(
  db: ReadDb,
  find: (packet: TaskPacket, taskRef: number) => Found,
): (task: Snapshot) => Found {
  const known = new Map<string, Found>()
  return ({ taskRef, version }) => {
    const key = `${taskRef} ${version}`
    const found = known.get(key) ?? find(packetOf(db, taskRef, version), taskRef)
    known.set(key, found)
    return found
  }
}

/** What a model is not shown: the new lines of the hidden tests, and those of the reference solution. */
function unseenLines(db: ReadDb, packet: TaskPacket): Line[][] {
  const under = (folder: string): Line[] =>
    filesUnder(packet.files, folder).flatMap(({ path, sha256 }) =>
      linesOf(db, sha256).map((text): Line => [path.slice(folder.length + 1), text]),
    )
  const patch = packet.files?.find(({ path }) => /^solution(\.patch|\.diff)?$/.test(path))
  const fix = patch ? addedLines(decodeText(readBlob(db, patch.sha256))) : under('solution')
  const isShown = holdsLine(db, packet)
  return [under('hidden'), fix].map((lines) =>
    lines.filter((line) => line[1].trim().length >= SHORTEST && !isShown(line)),
  )
}

function holdsLine(db: ReadDb, { files }: TaskPacket): (line: Line) => boolean {
  const hashes = new Map(filesUnder(files, 'repo').map(({ path, sha256 }) => [path, sha256]))
  const read = new Map<string, Set<string>>()
  return ([path, text]) => {
    const hash = hashes.get(`repo/${path}`)
    if (!hash) return false
    const lines = read.get(hash) ?? new Set(linesOf(db, hash).map((each) => each.trim()))
    read.set(hash, lines)
    return lines.has(text.trim())
  }
}

function linesOf(db: ReadDb, hash: string): string[] {
  return String(readBlob(db, hash)).split('\n')
}
