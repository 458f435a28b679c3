import { create } from 'zustand'

export interface Upload {
  file: File
  path: string
  inFolder: boolean
}

/** The desktop app knows files by their paths. A browser only holds them. */
export interface Selection {
  paths: string[]
  uploads: Upload[]
}

export const NOTHING: Selection = { paths: [], uploads: [] }

/** `null` while the dialog is closed. */
export const useImport = create<{ selection: Selection | null; running: boolean }>(() => ({
  selection: null,
  running: false,
}))

export function openImport(selection = NOTHING): void {
  if (!useImport.getState().running) useImport.setState({ selection: { ...selection } })
}

export function closeImport(): void {
  useImport.setState({ selection: null, running: false })
}
