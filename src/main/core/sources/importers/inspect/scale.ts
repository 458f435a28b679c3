import { BadInput } from '#core/lib/errors/bad-input.ts'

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
  const range = { low: 0, high: 0 }
  for await (const { read } of samples) {
    try {
      const number = numberIn(await read()) ?? 0
      range.low = Math.min(range.low, number)
      range.high = Math.max(range.high, number)
    } catch (error) {
      // The sample is rejected, with its place, when its turn comes.
      if (!(error instanceof BadInput)) throw error
    }
  }
  return range
}

/** The number that stands for full marks, or `null` if neither the log nor the user says. */
export function fullMarks({ low, high }: Range, stated: 1 | 100 | undefined): number | null {
  if (low < 0) return null
  if (high <= 1) return 1
  return stated === 100 && high <= 100 ? 100 : null
}
