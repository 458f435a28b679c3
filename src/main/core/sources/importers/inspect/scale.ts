import { BadInput } from '#core/lib/errors/bad-input.ts'
import { type ScoreScale, scoreOn } from '#shared/model/score-scale.ts'

export type Samples =
  AsyncIterable<{ where: string; read(): unknown }> | Iterable<{ where: string; read(): unknown }>

/** The lowest and highest number that a scorer gave in one log. */
export interface Range {
  low: number
  high: number
}

/** One sample can't show its scale: a 1 is full marks from 0 to 1, and the worst rating from 1 to 5. */
export async function rangeIn(
  samples: Samples,
  numberIn: (sample: unknown) => number | null,
): Promise<Range> {
  const range = { low: Number.POSITIVE_INFINITY, high: Number.NEGATIVE_INFINITY }
  for await (const { read } of samples) {
    try {
      const number = numberIn(await read())
      if (number === null) continue
      range.low = Math.min(range.low, number)
      range.high = Math.max(range.high, number)
    } catch (error) {
      // The sample is rejected, with its place, when its turn comes.
      if (!(error instanceof BadInput)) throw error
    }
  }
  return range
}

/** `null` if neither the log nor the user says, or if the user's scale doesn't hold the log's numbers. */
export function scaleOf({ low, high }: Range, stated: ScoreScale = 1): ScoreScale | null {
  return scoreOn(stated, low) === null || scoreOn(stated, high) === null ? null : stated
}
