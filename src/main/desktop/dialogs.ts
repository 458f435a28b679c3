import { type BrowserWindow, dialog, type OpenDialogOptions } from 'electron'
import type { PathKind } from '#shared/api/app.ts'

const PROPERTIES: Record<PathKind, OpenDialogOptions['properties']> = {
  files: ['openFile', 'multiSelections', 'dontAddToRecent'],
  folder: ['openDirectory', 'createDirectory', 'dontAddToRecent'],
}

/** An empty list means that the user cancelled. */
export async function choosePaths(
  window: BrowserWindow | null,
  kind: PathKind,
  title: string,
): Promise<string[]> {
  if (!window) return []
  const { canceled, filePaths } = await dialog.showOpenDialog(window, { title, properties: PROPERTIES[kind] })
  return canceled ? [] : filePaths
}
