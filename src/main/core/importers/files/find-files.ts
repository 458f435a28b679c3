import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs'
import { open } from 'node:fs/promises'
import { join } from 'node:path'
import type { Rejection } from '#shared/api/imports.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/result.ts'
import { toFailure } from '../../failure.ts'
import type { Job } from '../../jobs/job.ts'
import { resolvePath } from '../../paths.ts'
import { KEY_FILE } from '../../vault/key-file.ts'
import { DATABASE_FILE } from '../../vault/vault.ts'
import { LIMITS } from './limits.ts'
import type { Bytes } from './source.ts'

export interface FoundFile {
  path: string
  size: number
  /** Found in a folder, not named by the user. */
  inFolder: boolean
  open(): Promise<Bytes & { close(): Promise<void> }>
}

export interface Findings {
  files: FoundFile[]
  skipped: string[]
  rejected: Rejection[]
}

// In a folder, only these are read. A file named on its own is always tried.
const TRACE_EXTENSION = /\.(json|jsonl|ndjson|eval|traj|pred|csv|tsv)$/i
const HIDDEN = /^(\.|~\$|__MACOSX$|node_modules$)/

export function findFiles(
  job: Job,
  { paths, uploads }: Pick<Params<'imports.run'>, 'paths' | 'uploads'>,
): Findings {
  const findings: Findings = { files: [], skipped: [], rejected: [] }
  const seen = new Set<string>()

  const visit = (path: string, inFolder: boolean): void => {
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
        for (const name of readdirSync(path).sort()) if (!HIDDEN.test(name)) visit(join(path, name), true)
      } else if (stats.isFile() && (!inFolder || TRACE_EXTENSION.test(path))) {
        findings.files.push({ ...diskFile(path, stats.size), inFolder })
      } else findings.skipped.push(path)
    } catch (error) {
      if (error instanceof HoldfastError) throw error
      findings.rejected.push({
        file: path,
        where: 'whole file',
        reason: toFailure(error).message.replace(`${path}: `, ''),
      })
    }
  }

  for (const typed of paths) {
    const path = resolvePath(typed)
    const [known, before] = [
      existsSync(path) && seen.has(realpathSync(path)),
      findings.files.length + findings.rejected.length,
    ]
    visit(path, false)
    if (!known && findings.files.length + findings.rejected.length === before) {
      findings.rejected.push({
        file: path,
        where: 'whole folder',
        reason: 'It holds no file that could be a trace.',
      })
    }
  }
  uploads.forEach(({ path, size, inFolder }, index) => {
    if (
      inFolder &&
      path
        .split('/')
        .slice(1)
        .some((name) => HIDDEN.test(name))
    )
      return
    if (inFolder && !TRACE_EXTENSION.test(path)) findings.skipped.push(path)
    else findings.files.push({ ...uploadedFile(job, index, path, size), inFolder })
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
  const read: Bytes['read'] = (offset, length) => job.readUpload(index, offset, length)
  return { path, size, open: async () => ({ size, read, close: async () => {} }) }
}
