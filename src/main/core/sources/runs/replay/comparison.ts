import type { Replayed } from '#shared/api/runs.ts'
import { excerpt } from '#shared/text/display.ts'

/** What was recorded against what comes out now. `isContent` marks text that may be a holdout's. */
export type ReplayCheck = [
  step: number,
  what: string,
  recorded: unknown,
  replayed: unknown,
  isContent?: boolean,
]

export function differs([, , recorded, replayed]: ReplayCheck): boolean {
  return JSON.stringify(recorded ?? null) !== JSON.stringify(replayed ?? null)
}

/** Content is quoted only where `mayQuote`, and else described. */
export function describe(
  [step, what, recorded, replayed, isContent]: ReplayCheck,
  mayQuote: boolean,
): Replayed['firstDivergence'] {
  const shown = (value: unknown): string => excerpt(JSON.stringify(value ?? null))
  if (!isContent) return { step, what, recorded: shown(recorded), replayed: shown(replayed) }
  const before = String(recorded ?? '')
  const after = String(replayed ?? '')
  let same = 0
  while (same < before.length && before[same] === after[same]) same += 1
  if (mayQuote) {
    const start = Math.max(same - 30, before.lastIndexOf('\n', same - 1) + 1)
    const lineOf = (text: string): string => shown(text.slice(start, same) + text.slice(same).split('\n')[0])
    return { step, what, recorded: lineOf(before), replayed: lineOf(after) }
  }
  return {
    step,
    what,
    recorded: `${before.length} characters`,
    replayed: `${after.length} characters, differing from character ${same + 1}`,
  }
}
