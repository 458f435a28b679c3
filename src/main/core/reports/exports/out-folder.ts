import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join, sep } from 'node:path'
import { namesIn } from '#core/lib/files/names-in.ts'
import { partialBeside, renameDurably } from '#core/lib/files/partial.ts'
import { resolvePath } from '#core/lib/files/paths.ts'
import { HoldfastError } from '#shared/api/result.ts'

export interface OutFile {
  path: string
  content: string | Uint8Array
  executable?: boolean
}

export function chooseFolder(typed: string): string {
  const folder = resolvePath(typed)
  if (existsSync(folder) && (!statSync(folder).isDirectory() || namesIn(folder).length > 0))
    throw new HoldfastError('bad-input', `${folder} exists and is not an empty folder. Choose another name.`)
  return folder
}

/** The folder takes its name only once it is whole, so a cancel leaves nothing. */
export function writeExportFolder(folder: string, files: Iterable<OutFile>): void {
  const partial = partialBeside(folder)
  mkdirSync(dirname(folder), { recursive: true })
  mkdirSync(partial, { mode: 0o700 })
  try {
    for (const { path, content, executable } of files) {
      const file = join(partial, path)
      if (!file.startsWith(partial + sep))
        throw new HoldfastError('bad-input', `${path} would be outside ${folder}.`)
      mkdirSync(dirname(file), { recursive: true })
      // Two tasks may name one path, and some disks take two spellings for one.
      if (existsSync(file) && !readFileSync(file).equals(Buffer.from(content)))
        throw new HoldfastError(
          'bad-input',
          `Two different files would be written as ${path}, so nothing was. Rename one of them.`,
        )
      writeFileSync(file, content, { mode: executable ? 0o755 : 0o644 })
    }
    if (existsSync(folder)) moveInto(folder, partial)
    else renameDurably(partial, folder)
  } finally {
    rmSync(partial, { recursive: true, force: true })
  }
}

/** The folder itself stays, since a shell or a file manager may have it open. */
function moveInto(folder: string, partial: string): void {
  chooseFolder(folder)
  chmodSync(folder, 0o700)
  for (const name of readdirSync(partial)) renameDurably(join(partial, name), join(folder, name))
}
