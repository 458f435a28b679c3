import type { Mask } from '#core/benchmark/traces/mask-names.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { Anchor } from '#shared/model/note.ts'
import { namesOfFile, readPatchSections } from '#shared/model/patch.ts'
import { describeAnchor } from '#shared/text/review.ts'

/** Throws unless the patch shows this line. Its path may have been copied from a blind view. */
export function requirePatchLine(patch: string, anchor: Extract<Anchor, { kind: 'line' }>, mask: Mask): void {
  const { path, side, line } = anchor
  const isMeant = (name: string): boolean => name === path || mask(name) === path
  const sections = readPatchSections(patch)
  const meant = sections
    .flatMap(({ files, isWhole }) => (isWhole ? files : []))
    .filter((file) => namesOfFile(file).some(isMeant))
  // A malformed section has no numbers to hold a line against.
  const unnumbered = sections.filter(({ files, isWhole }) => !isWhole || files.length === 0)
  if (meant.length === 0 && unnumbered.some(({ text }) => text.includes(path) || mask(text).includes(path)))
    return
  if (meant.length === 0) throw new HoldfastError('bad-input', `The trace has no patch that changes ${path}.`)
  const ranges = meant
    .flatMap(({ parsed }) => parsed.hunks)
    .map((hunk) => ({ first: hunk[`${side}Start`], last: hunk[`${side}Start`] + hunk[`${side}Lines`] - 1 }))
    .filter(({ first, last }) => first <= last)
  if (ranges.some(({ first, last }) => first <= line && line <= last)) return
  const shown = ranges.map(({ first, last }) => (first === last ? first : `${first} to ${last}`)).join(', ')
  throw new HoldfastError(
    'bad-input',
    `The patch does not show ${describeAnchor(anchor)}. Its lines there are: ${shown || 'none'}.`,
  )
}
