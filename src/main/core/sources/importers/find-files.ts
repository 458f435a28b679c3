import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs'
import { open } from 'node:fs/promises'
import { join, sep } from 'node:path'
import { LIMITS } from '#core/lib/documents/limits.ts'
import type { ByteSource } from '#core/lib/documents/source.ts'
import { causeOfFailure } from '#core/lib/errors/failure.ts'
import { resolvePath } from '#core/lib/files/paths.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import { DATABASE_FILE, KEY_FILE } from '#core/storage/vault/files.ts'
import type { Rejection } from '#shared/api/imports.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'

export interface FoundFile {
  path: string
  size: number
  /** Found in a folder, not named by the user. */
  inFolder: boolean
  /** A link to a file outside the folder that was named, which no other file may refer to. */
  leadsOut?: boolean
  open(): Promise<ByteSource & { close(): Promise<void> }>
}

export interface FoundFiles {
  files: FoundFile[]
  skipped: string[]
  rejected: Rejection[]
}

const TRACE_EXTENSION = /\.((json|jsonl|ndjson|eval|traj|pred|patch|diff|csv|tsv|xlsx|tar)(\.gz)?|zip|tgz)$/i
const HIDDEN = /^(\.[^.]|~\$|__MACOSX$|node_modules$)/

/** In a folder, other kinds are read only where a trace refers to them. A file named on its own is always tried. */
export function mayBeTrace({ path, inFolder }: FoundFile): boolean {
  return !inFolder || TRACE_EXTENSION.test(path)
}

export function isHidden(relativePath: string): boolean {
  return relativePath.split(/[\\/]/).some((name) => HIDDEN.test(name))
}

export function findFiles(
  job: Job,
  { paths, uploads }: Pick<Params<'imports.run'>, 'paths' | 'uploads'>,
): FoundFiles {
  const findings: FoundFiles = { files: [], skipped: [], rejected: [] }
  const seen = new Set<string>()

  const visit = (path: string, root: string | null): void => {
    job.progress({ label: 'Looking for files', done: 0, total: 0 })
    try {
      const stats = statSync(path)
      const real = realpathSync(path)
      // Links can loop, and the same file can be named twice.
      if (seen.has(real)) return
      seen.add(real)
      if (seen.size > LIMITS.filesInImport) {
        throw new HoldfastError(
          'bad-input',
          `One import reads at most ${LIMITS.filesInImport} files. Import fewer folders at a time.`,
        )
      }
      if (stats.isDirectory() && !isVault(path)) {
        for (const name of readdirSync(path).sort())
          if (!HIDDEN.test(name)) visit(join(path, name), root ?? real)
      } else if (stats.isFile()) {
        const leadsOut = root !== null && !real.startsWith(join(root, sep))
        findings.files.push({ ...diskFile(path, stats.size), inFolder: root !== null, leadsOut })
      } else findings.skipped.push(path)
    } catch (error) {
      if (error instanceof HoldfastError) throw error
      findings.rejected.push({
        file: path,
        where: 'whole file',
        reason: causeOfFailure(error),
      })
    }
  }

  for (const typed of paths) {
    const path = resolvePath(typed)
    const known = existsSync(path) && seen.has(realpathSync(path))
    const files = findings.files.length
    const rejected = findings.rejected.length
    visit(path, null)
    if (!known && !findings.files.slice(files).some(mayBeTrace) && findings.rejected.length === rejected) {
      findings.rejected.push({
        file: path,
        where: 'whole folder',
        reason: 'It holds no file that could be a trace.',
      })
    }
  }
  uploads.forEach(({ path, size, inFolder }, index) => {
    if (!inFolder || !isHidden(path.slice(path.indexOf('/') + 1)))
      findings.files.push({ ...uploadedFile(job, index, path, size), inFolder })
  })
  return findings
}

function isVault(folder: string): boolean {
  return existsSync(join(folder, KEY_FILE)) && existsSync(join(folder, DATABASE_FILE))
}

export function diskFile(path: string, size: number): Omit<FoundFile, 'inFolder'> {
  return {
    path,
    size,
    async open() {
      const handle = await open(path)
      return {
        size,
        close: () => handle.close(),
        async read(offset, length) {
          const { buffer, bytesRead } = await handle.read(Buffer.allocUnsafe(length), 0, length, offset)
          return buffer.subarray(0, bytesRead)
        },
      }
    },
  }
}

export function uploadedFile(
  job: Job,
  index: number,
  path: string,
  size: number,
): Omit<FoundFile, 'inFolder'> {
  const read: ByteSource['read'] = (offset, length) => job.readUpload(index, offset, length)
  return { path, size, open: async () => ({ size, read, close: async () => {} }) }
}
