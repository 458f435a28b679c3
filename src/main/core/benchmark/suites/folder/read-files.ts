import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs'
import { isAbsolute, join, posix, relative, sep } from 'node:path'
import { toFailure } from '#core/lib/errors/failure.ts'
import { MAX_TASK_FILES, type ReadFile, readTaskFile } from '../../tasks/task-files.ts'
import type { Flaw } from '../mistakes.ts'
import type { TaskFields } from '../schema.ts'

export interface FileScope {
  suiteFolder: string
  /** What the task's paths are relative to. */
  base: string
  /** Whether the base is the task's own folder, whose other files are sealed with it. */
  ownsBase: boolean
}

export function readFiles(
  listed: TaskFields['files'] = [],
  { suiteFolder, base, ownsBase }: FileScope,
  isCoding = false,
): { files: ReadFile[]; flaws: Flaw[] } {
  const files = new Map<string, ReadFile>()
  const flaws: Flaw[] = []
  const read = (written: string, at: Flaw['path'], input: boolean, expected?: string): void => {
    const path = posix.normalize(written.replaceAll('\\', '/'))
    const location = join(base, path)
    const flaw = (message: string): void =>
      void flaws.push({ path: at, message: `names ${path}, ${message}` })
    if (files.has(path)) return
    try {
      if (isAbsolute(path) || path.split('/')[0] === '..') flaw("which is outside the task's folder")
      else if (!existsSync(location)) flaw('which does not exist')
      else if (!realpathSync(location).startsWith(join(realpathSync(suiteFolder), sep)))
        flaw('which is a link out of the suite')
      else files.set(path, readTaskFile(location, path, input))
    } catch (error) {
      flaw(`which could not be read: ${toFailure(error).message}`)
    }
    const actual = files.get(path)?.file.sha256
    if (actual && expected && actual !== expected.toLowerCase())
      flaw(`whose SHA-256 is ${actual}, not the one given`)
  }

  for (const [index, entry] of listed.entries()) {
    if (typeof entry === 'string') read(entry, ['files', index], true)
    else read(entry.path, ['files', index], true, entry.sha256)
  }
  const beside = ownsBase ? otherFilesIn(base, isCoding) : []
  if (beside.length > MAX_TASK_FILES)
    flaws.push({ path: ['files'], message: `beside it number more than the limit of ${MAX_TASK_FILES}` })
  else for (const path of beside) read(path, ['files'], isCoding && path.startsWith('repo/'))
  // A mode is part of a program, but not of a text task's files, whose packets must stay as they were.
  for (const { file } of isCoding ? files.values() : [])
    if (statSync(join(base, file.path)).mode & 0o100) file.executable = true
  return { files: [...files.values()], flaws }
}

const LITTER =
  /^task\.ya?ml$|^\.|(^|\/)(\.git\/|node_modules\/|__pycache__\/|\._|(\.DS_Store|Thumbs\.db|desktop\.ini)$)|~$/

/** Dot files are litter too, except inside a coding task's folders, where they are a repository's settings. */
function otherFilesIn(folder: string, isCoding: boolean): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)).replaceAll(sep, '/'))
    .filter((path) => !LITTER.test(path) && (isCoding || !path.includes('/.')))
    .sort()
}
