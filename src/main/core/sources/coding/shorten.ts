import { counted } from '#shared/text/display.ts'

/** Keeps the start and the end. It cuts by lines, so that a duration's length can't move the cut between replays. */
export function shortened(text: string, mostLines: number, longestLine = 500): string {
  const lines = text.toWellFormed().split('\n')
  const half = Math.floor(mostLines / 2)
  const kept =
    lines.length > mostLines
      ? [
          ...lines.slice(0, half),
          `[${counted(lines.length - 2 * half, 'line')} left out]`,
          ...lines.slice(-half),
        ]
      : lines
  return kept
    .map((line) =>
      line.length > longestLine ? `${line.slice(0, longestLine).toWellFormed()} [line cut]` : line,
    )
    .join('\n')
}

export function shellWord(text: string): string {
  return /^[\w./:=@%+,-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`
}
