import type { ChangedFile } from './patch-files.ts'

/** A line of a patch, or with an `index` of -1, a file's heading. */
export interface RowPosition {
  file: number
  index: number
}

export type DiffRow =
  | { kind: 'file'; file: number }
  /** Says why a file shows no lines, or shows them as written. */
  | { kind: 'notice'; file: number }
  | { kind: 'whole'; file: number; index: number }
  | { kind: 'split'; file: number; left: number | null; right: number | null }

/** A file with more lines starts folded, so that a lock file doesn't bury the change beside it. */
export const HUGE_LINES = 3000

export function rowsOf(
  files: ChangedFile[],
  isSplit: boolean,
  isFolded: (file: number) => boolean,
): DiffRow[] {
  const rows: DiffRow[] = []
  for (const [file, { kind, lines }] of files.entries()) {
    rows.push({ kind: 'file', file })
    if (kind !== 'text' || isFolded(file)) rows.push({ kind: 'notice', file })
    if (isFolded(file)) continue
    for (const [index, line] of lines.entries()) {
      if (!isSplit || line.kind === 'hunk' || line.kind === 'raw') rows.push({ kind: 'whole', file, index })
      else if (line.kind === 'same') rows.push({ kind: 'split', file, left: index, right: index })
      else if (line.kind === 'removed')
        rows.push({ kind: 'split', file, left: index, right: line.partner ?? null })
      else if (line.partner === undefined) rows.push({ kind: 'split', file, left: null, right: index })
    }
  }
  return rows
}

export function holds(row: DiffRow, { file, index }: RowPosition): boolean {
  if (row.file !== file) return false
  if (row.kind === 'split') return row.left === index || row.right === index
  return row.kind === 'whole' ? row.index === index : index === -1
}

export function placeOf(row: DiffRow): RowPosition {
  if (row.kind === 'split') return { file: row.file, index: row.right ?? row.left ?? -1 }
  return { file: row.file, index: row.kind === 'whole' ? row.index : -1 }
}

export interface TreeRow {
  name: string
  depth: number
  /** `null` for a folder. */
  file: number | null
}

interface Folder {
  folders: Map<string, Folder>
  files: { name: string; file: number }[]
}

/** Folders before files. A folder that holds only another is joined to it. */
export function treeOf(paths: string[]): TreeRow[] {
  const root: Folder = { folders: new Map(), files: [] }
  for (const [file, path] of paths.entries()) {
    const names = path.split('/')
    const name = names.pop() ?? ''
    let folder = root
    for (const each of names) {
      if (!folder.folders.has(each)) folder.folders.set(each, { folders: new Map(), files: [] })
      folder = folder.folders.get(each) as Folder
    }
    folder.files.push({ name, file })
  }
  const list = ({ folders, files }: Folder, depth: number): TreeRow[] => [
    ...[...folders].flatMap(([name, folder]) => {
      while (folder.files.length === 0 && folder.folders.size === 1) {
        const [inner] = [...folder.folders] as [[string, Folder]]
        name += `/${inner[0]}`
        folder = inner[1]
      }
      return [{ name: `${name}/`, depth, file: null }, ...list(folder, depth + 1)]
    }),
    ...files.map((each) => ({ ...each, depth })),
  ]
  return list(root, 0)
}
