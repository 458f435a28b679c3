import { createTwoFilesPatch } from 'diff'
import { type FilePatch, readPatchSections } from '#shared/model/patch.ts'

type Hunk = FilePatch['parsed']['hunks'][number]

function hunksByFile(patch: string): Map<string, Hunk[]> {
  const files = readPatchSections(patch).flatMap((section) => section.files)
  return new Map(files.map(({ from, to, parsed }) => [to ?? from ?? '', parsed.hunks]))
}

/** A hunk that only adds stands before the line that it names. */
function firstLine({ oldStart }: Hunk): number {
  return Math.max(1, oldStart)
}

/** The lines of the original that either patch shows, by their numbers. */
function originalOf(hunks: Hunk[]): Map<number, string> {
  return new Map(
    hunks.flatMap((hunk) =>
      hunk.lines
        .filter((line) => /^[ -]|^$/.test(line))
        .map((line, at): [number, string] => [firstLine(hunk) + at, line.slice(1)]),
    ),
  )
}

function patched(original: Map<number, string>, hunks: Hunk[]): string {
  const pieces = new Map([...original].map(([number, line]) => [number, [line]]))
  for (const hunk of hunks) {
    for (let at = 0; at < hunk.oldLines; at++) pieces.delete(firstLine(hunk) + at)
    const lines = hunk.lines.filter((line) => /^[ +]|^$/.test(line)).map((line) => line.slice(1))
    pieces.set(firstLine(hunk) - 0.5, lines)
  }
  return [...pieces]
    .sort(([a], [b]) => a - b)
    .flatMap(([, lines]) => lines.map((line) => `${line}\n`))
    .join('')
}

/** The patch that turns what `a` made of the files into what `b` made of them. Its line numbers count only the lines that the two show. */
export function betweenPatches(a: string, b: string): string {
  const sides = [hunksByFile(a), hunksByFile(b)]
  return [...new Set(sides.flatMap((side) => [...side.keys()]))]
    .map((path) => {
      const [ours = [], theirs = []] = sides.map((side) => side.get(path) ?? [])
      const original = originalOf([...ours, ...theirs])
      const [from, to] = [patched(original, ours), patched(original, theirs)]
      return from === to
        ? ''
        : createTwoFilesPatch(`a/${path}`, `b/${path}`, from, to).replace(
            /^=+\n/,
            `diff --git a/${path} b/${path}\n`,
          )
    })
    .join('')
}
