import type { GradeDraft } from './grade.ts'
import { MAX_NOTE_IMAGES } from './note.ts'

const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a ?? null) === JSON.stringify(b ?? null)

/** Two windows have each changed the draft `base`. Where both changed a choice ours wins, and neither's text is lost. */
export function mergeDrafts<Draft extends GradeDraft>(
  base: GradeDraft | null,
  ours: Draft,
  theirs: GradeDraft,
): Draft {
  const merged = { ...ours }
  for (const field of Object.keys(theirs) as (keyof GradeDraft)[])
    if (isSame(ours[field], base?.[field]) || (!base && isBlank(ours[field])))
      Object.assign(merged, { [field]: theirs[field] })
  const openNote =
    ours.openNote && theirs.openNote && merged.openNote === ours.openNote
      ? {
          ...ours.openNote,
          text: mergeTexts(base?.openNote?.text, ours.openNote.text, theirs.openNote.text),
          images: [
            ...new Map(
              [...theirs.openNote.images, ...ours.openNote.images].map((each) => [each.blob, each]),
            ).values(),
          ].slice(-MAX_NOTE_IMAGES),
        }
      : (merged.openNote ?? (isSame(theirs.openNote, base?.openNote) ? null : theirs.openNote))
  return { ...merged, note: mergeTexts(base?.note, ours.note, theirs.note), openNote }
}

function isBlank(value: unknown): boolean {
  return !value || (Array.isArray(value) && value.length === 0)
}

function mergeTexts(base: string | undefined, ours: string, theirs: string): string {
  if (theirs === base) return ours
  if (ours === base || theirs.includes(ours)) return theirs
  return ours.includes(theirs) ? ours : `${theirs}\n\n${ours}`
}
