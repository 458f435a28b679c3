const LINES_IN_A_ROW = 3
const SHORTEST_LINE = 12
const BOILERPLATE = /^(import\b|from \S+ import\b|(const|let|var) .*\brequire\(|#include|use |package |#!)/

/** Code without its spacing, its semicolons and its choice of quotes. */
export function bare(text: string): string {
  return text.replace(/[\s;]/g, '').replace(/["`]/g, "'")
}

/** The lines that say something, without their spacing. */
export function tellingLines(text: string): string[] {
  return text
    .split('\n')
    .map((line) => line.trim().replace(/\s+/g, ' '))
    .filter((line) => line.length >= SHORTEST_LINE && !BOILERPLATE.test(line))
}

/** The first of three telling lines in a row of `source` that `text` also holds in a row, or `null`. */
export function quotedStretch(
  source: string,
  text: string,
  counts: (line: string) => boolean = () => true,
): string | null {
  const stretchesOf = (whole: string): string[] => {
    const lines = tellingLines(whole).filter(counts)
    return lines
      .slice(LINES_IN_A_ROW - 1)
      .map((_, first) => lines.slice(first, first + LINES_IN_A_ROW).join('\n'))
  }
  const quoted = new Set(stretchesOf(text))
  return (
    stretchesOf(source)
      .find((stretch) => quoted.has(stretch))
      ?.split('\n')[0] ?? null
  )
}
