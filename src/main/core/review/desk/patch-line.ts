import { parsePatch, type StructuredPatch } from 'diff'
import { HoldfastError } from '#shared/api/result.ts'
import type { Anchor } from '#shared/model/note.ts'
import { describeAnchor } from '#shared/text/review.ts'
import type { Mask } from '../traces/mask-names.ts'

/** Throws unless the patch shows this line. Its path may have been copied from a blind view. */
export function requirePatchLine(patch: string, anchor: Extract<Anchor, { kind: 'line' }>, mask: Mask): void {
  const { path, side, line } = anchor
  const isMeant = (name = ''): boolean =>
    [name, mask(name)].some((form) => form.trim().replace(/^[ab]\//, '') === path)
  const files = namedFiles(patch)
  // A malformed patch has no numbers to hold a line against.
  if (files.length === 0 && (patch.includes(path) || mask(patch).includes(path))) return
  const meant = files.filter((file) => isMeant(file.newFileName) || isMeant(file.oldFileName))
  if (meant.length === 0) throw new HoldfastError('bad-input', `The trace has no patch that changes ${path}.`)
  const ranges = meant
    .flatMap(({ hunks }) => hunks)
    .map((hunk) => ({ first: hunk[`${side}Start`], last: hunk[`${side}Start`] + hunk[`${side}Lines`] - 1 }))
    .filter(({ first, last }) => first <= last)
  if (ranges.some(({ first, last }) => first <= line && line <= last)) return
  const shown = ranges.map(({ first, last }) => (first === last ? first : `${first} to ${last}`)).join(', ')
  throw new HoldfastError(
    'bad-input',
    `The patch does not show ${describeAnchor(anchor)}. Its lines there are: ${shown || 'none'}.`,
  )
}

/** None where the patch is malformed. */
function namedFiles(patch: string): StructuredPatch[] {
  try {
    const files = parsePatch(patch).filter((file) => file.oldFileName || file.newFileName)
    return files.every(({ hunks }) => hunks.every((hunk) => Number.isInteger(hunk.oldStart))) ? files : []
  } catch {
    return []
  }
}
