import { posix } from 'node:path'
import { gunzipped, isGzip } from '#core/lib/documents/archive.ts'
import { guessText } from '#core/lib/documents/encoding.ts'
import { LIMITS, megabytes } from '#core/lib/documents/limits.ts'
import { parseJson } from '#core/lib/documents/parse-json.ts'
import { buffered } from '#core/lib/documents/source.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import type { FoundFile } from './find-files.ts'

/** A path within one import or archive. It can refer only to other files of that import or archive. */
export interface ImportPath {
  /** With forward slashes, and without `.gz`. */
  path: string
  name: string
  exists: boolean
  /** Another path, relative to this file's folder. */
  near(reference: string): ImportPath
  /** The files in a folder, relative to this file's folder. */
  list(folder?: string): ImportPath[]
  /** The files with this name in the folders directly under this file's folder. */
  below(name: string): ImportPath[]
  read(): Promise<Buffer>
  json(): Promise<unknown>
  /** The pictures of the whole set that went into a trace, and so were not skipped. */
  picturesRead: Set<string>
  /** Does a piece of work once for the whole set, however many files ask for it. */
  once<T>(key: string, work: () => T): T
}

export function placesOf(files: FoundFile[]): (file: FoundFile) => ImportPath {
  const keyOf = (path: string): string => posix.normalize(path.replaceAll('\\', '/')).replace(/\.gz$/i, '')
  const byPath = new Map(files.filter((file) => !file.leadsOut).map((file) => [keyOf(file.path), file]))
  const byFolder = Map.groupBy(byPath.keys(), posix.dirname)
  const done = new Map<string, unknown>()
  const picturesRead = new Set<string>()

  function placeAt(path: string): ImportPath {
    const from = (reference: string): string => keyOf(posix.join(posix.dirname(path), reference))
    const read = (): Promise<Buffer> => readWhole(byPath.get(path), path)
    return {
      path,
      name: posix.basename(path),
      exists: byPath.has(path),
      near: (reference) => placeAt(/^([\\/]|[a-z][\w+.-]*:)/i.test(reference) ? '' : from(reference)),
      list: (folder = '.') => (byFolder.get(from(folder)) ?? []).map(placeAt),
      below: (name) =>
        [...byPath.keys()]
          .filter((each) => from(`${posix.basename(posix.dirname(each))}/${name}`) === each)
          .map(placeAt),
      read,
      picturesRead,
      async json() {
        try {
          return parseJson(guessText(await read()))
        } catch (error) {
          throw error instanceof BadInput
            ? new BadInput(error.message, [path, error.where].filter(Boolean).join(', '))
            : error
        }
      },
      once<T>(key: string, work: () => T): T {
        if (!done.has(key)) done.set(key, work())
        return done.get(key) as T
      },
    }
  }
  return (file) => placeAt(keyOf(file.path))
}

async function readWhole(file: FoundFile | undefined, path: string): Promise<Buffer> {
  if (!file) throw new BadInput('It is not among the imported files.', path)
  const opened = await file.open()
  try {
    const raw = buffered(opened, () => {})
    const bytes = (await isGzip(raw)) ? await gunzipped(raw) : raw
    if (bytes.size > LIMITS.recordBytes)
      throw new BadInput(`It is larger than the limit of ${megabytes(LIMITS.recordBytes)}.`, path)
    return await bytes.read(0, bytes.size)
  } finally {
    await opened.close()
  }
}
