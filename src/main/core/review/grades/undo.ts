import { freshId } from './reviewer.ts'

// An undo is appended as a copy of what it restores. Only its uid tells it from a revision.
const UNDO = 'u'

export function undoUid(): string {
  return freshId(UNDO)
}

/** What stood before the latest of one reviewer's entries, passing over those already taken back. */
export function entryBefore<Entry extends { uid: string | null }>(entries: Entry[]): Entry | undefined {
  const standing: Entry[] = []
  for (const entry of entries) {
    if (entry.uid?.startsWith(`${UNDO}-`)) standing.pop()
    else standing.push(entry)
  }
  return standing.at(-2)
}
