import type { PathKind } from '#shared/api/app.ts'
import { call, desktop } from '../../client/core.ts'
import { NOTHING, type Selection, type Upload } from './import-store.ts'

export async function chooseFiles(kind: PathKind, title = 'Import traces'): Promise<Selection> {
  if (desktop) return { ...NOTHING, paths: await call('app.choosePaths', { kind, title }) }
  const input = Object.assign(document.createElement('input'), {
    type: 'file',
    multiple: true,
    webkitdirectory: kind === 'folder',
  })
  await new Promise((chosen) => {
    input.onchange = input.oncancel = chosen
    input.click()
  })
  const uploads = [...(input.files ?? [])].map((file) => ({
    file,
    path: file.webkitRelativePath || file.name,
    inFolder: kind === 'folder',
  }))
  return { ...NOTHING, uploads: inOrder(uploads) }
}

/** Must be called during the drop event, after which the browser withdraws the items. */
export async function droppedFiles(transfer: DataTransfer): Promise<Selection> {
  if (desktop) return { ...NOTHING, paths: [...transfer.files].map(desktop.pathOf).filter(Boolean) }
  const dropped = [...transfer.items].map(async (item): Promise<Upload[]> => {
    const entry = item.webkitGetAsEntry()
    const file = item.getAsFile()
    if (entry?.isDirectory) return filesUnder(entry)
    return file ? [{ file, path: file.name, inFolder: false }] : []
  })
  return { ...NOTHING, uploads: inOrder((await Promise.all(dropped)).flat()) }
}

async function filesUnder(entry: FileSystemEntry): Promise<Upload[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    )
    return [{ file, path: entry.fullPath.slice(1), inFolder: true }]
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader()
  const found: Upload[][] = []
  // A folder is listed in batches, and an empty batch is the last.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    )
    if (batch.length === 0) return found.flat()
    found.push(...(await Promise.all(batch.map(filesUnder))))
  }
}

function inOrder(uploads: Upload[]): Upload[] {
  return uploads.toSorted((a, b) => (a.path < b.path ? -1 : 1))
}

/** The names of what the user picked: files, or the folders that hold them. */
export function pickedNames({ paths, uploads }: Selection): string[] {
  const names = [
    ...paths.map((path) => path.split(/[\\/]/).at(-1)),
    ...uploads.map(({ path }) => path.split('/')[0]),
  ]
  return [...new Set(names.flatMap((name) => name ?? []))]
}
