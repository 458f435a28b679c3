/** The top of a scale that starts at 0, or both ends of one. */
export type ScoreScale = number | [low: number, high: number]

export function endsOf(scale: ScoreScale): [low: number, high: number] {
  return typeof scale === 'number' ? [0, scale] : scale
}

/** From 0 to 100, or `null` if the value is off the scale. Rounded so that 0.57 is 57 and not 56.99999999999999. */
export function scoreOn(scale: ScoreScale, value: number): number | null {
  const [low, high] = endsOf(scale)
  if (!(value >= low && value <= high)) return null
  return low === 0 && high === 100 ? value : Number((((value - low) / (high - low)) * 100).toPrecision(15))
}

/** Reads 10, 1-5 or -1 to 1. `null` if the text is no such scale. */
export function readScale(text: string): ScoreScale | null {
  const [, low, high] = /^(?:(-?\d+(?:\.\d+)?)\s*(?:[-–]|to)\s*)?(-?\d+(?:\.\d+)?)$/.exec(text.trim()) ?? []
  if (!(Number(high) > Number(low ?? 0))) return null
  return low === undefined ? Number(high) : [Number(low), Number(high)]
}
