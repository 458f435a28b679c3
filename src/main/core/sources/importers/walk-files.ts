import { type ArchiveMember, gunzipped, isGzip, membersOf } from '#core/lib/documents/archive.ts'
import { LIMITS, megabytes } from '#core/lib/documents/limits.ts'
import { type ByteSource, buffered, bytesOf } from '#core/lib/documents/source.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import { causeOfFailure, systemCode } from '#core/lib/errors/failure.ts'
import type { Reporter } from '#shared/api/events.ts'
import type { ImportReport, Rejection } from '#shared/api/imports.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { Companion } from './companions.ts'
import { type ImportPath, placesOf } from './file-set.ts'
import { type FoundFile, isHidden, mayBeTrace } from './find-files.ts'
import { fileName } from './identity/run-folder.ts'
import { isReadWithAnother } from './registry.ts'

export interface OpenFile {
  /** As reports name it. A file in an archive is the archive's path, a slash, and its own. */
  path: string
  place: ImportPath
  bytes: ByteSource
  /** Reports progress, and throws on a cancel. */
  tick(): void
}

export interface Walk {
  reporter: Reporter
  report: Pick<ImportReport, 'rejected' | 'skipped' | 'warnings'>
  visit(file: OpenFile): Promise<void>
  isOver?(): boolean
}

/** Opens each file that may hold traces, and each such file in an archive. A fault of one doesn't stop the others. */
export async function walkFiles(files: FoundFile[], walk: Walk, depth = 0): Promise<void> {
  const { reporter, report } = walk
  const placeOf = placesOf(files)
  const total = files.filter(mayBeTrace).reduce((bytes, file) => bytes + file.size, 0)
  let done = 0
  for (const file of files.toSorted((a, b) => turnOf(a) - turnOf(b))) {
    if (walk.isOver?.()) return
    const place = placeOf(file)
    const label = fileName(file.path)
    const progress = (share: number): void =>
      reporter.progress({ label, done: done + share * file.size, total })
    try {
      progress(0)
      if (await isReadWithAnother(place)) continue
      if (mayBeTrace(file)) await openAndVisit(file, place, progress, walk, depth)
      else if (!place.picturesRead.has(place.path)) report.skipped.push(file.path)
    } catch (error) {
      if (error instanceof Companion && (file.inFolder || error.isExplained)) {
        if (!error.isExplained) report.skipped.push(file.path)
        report.warnings.push(...error.warnings.map((message) => ({ file: file.path, message })))
      } else report.rejected.push(faultOfFile(error, file.path))
    } finally {
      if (mayBeTrace(file)) done += file.size
    }
  }
}

async function openAndVisit(
  file: FoundFile,
  place: ImportPath,
  progress: (share: number) => void,
  walk: Walk,
  depth: number,
): Promise<void> {
  if (file.size > LIMITS.fileBytes)
    throw new BadInput(`It is larger than the limit of ${megabytes(LIMITS.fileBytes)}.`)
  const opened = await file.open()
  try {
    let share = 0
    const followed = (source: ByteSource): ByteSource =>
      buffered(source, (reached) => {
        share = reached / (source.size || 1)
        progress(share)
      })
    const stored = followed(opened)
    const bytes = (await isGzip(stored)) ? followed(await gunzipped(stored)) : stored
    const members = await membersOf(bytes)
    if (!members) return await walk.visit({ path: file.path, place, bytes, tick: () => progress(share) })
    if (depth === LIMITS.archivesDeep)
      throw new BadInput(`It is inside more than ${LIMITS.archivesDeep - 1} other archives.`)
    if (members.length > LIMITS.filesInImport)
      throw new BadInput(`It holds more than the limit of ${LIMITS.filesInImport} files.`)
    const inside = members.filter(({ name }) => !isHidden(name)).map((member) => asFile(file.path, member))
    if (!inside.some(mayBeTrace)) throw new Companion('The archive holds no file that could be a trace.')
    await walkFiles(
      inside,
      { ...walk, reporter: { progress: ({ done, total }) => progress(done / (total || 1)) } },
      depth + 1,
    )
  } finally {
    await opened.close()
  }
}

function asFile(archive: string, { name, size, read }: ArchiveMember): FoundFile {
  const steps = name.split(/[\\/]/).filter((step) => !/^\.{0,2}$/.test(step))
  return {
    path: [archive, ...steps].join('/'),
    size,
    inFolder: true,
    open: async () => ({ ...bytesOf(await read()), close: async () => {} }),
  }
}

/** Trajectories go before their verdicts, and logs before their pictures, so that each finds what it belongs to. */
function turnOf(file: FoundFile): number {
  const name = fileName(file.path)
  if (!mayBeTrace(file)) return 4
  if (/\.traj\b/i.test(name)) return 0
  if (/^report\.json/i.test(name)) return 2
  return /(report|results?)[^\\/]*\.json(\.gz)?$|\.[^.]+\.json$/i.test(name) ? 3 : 1
}

/** A fault of one file rejects that file. A cancel or a fault of the vault ends the import. */
function faultOfFile(error: unknown, file: string): Rejection {
  if (error instanceof BadInput) return error.asRejection(file)
  const isVaults =
    systemCode(error)?.startsWith('SQLITE') || (error instanceof HoldfastError && error.code !== 'bad-input')
  if (isVaults) throw error
  return { file, where: 'whole file', reason: causeOfFailure(error) }
}
