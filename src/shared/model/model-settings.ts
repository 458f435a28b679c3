import type { Json } from './json.ts'
export const EFFORTS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'] as const
export type Effort = (typeof EFFORTS)[number]

export interface ModelSettings {
  /** The provider's own id, where the model's name here is that of one set-up among several. */
  id: string | null
  /** A label such as "frontier" or "local". */
  class: string | null
  effort: Effort | null
  /** The most tokens of one reply, reasoning included. */
  maxOutput: number | null
  /** Further fields of each request's body. */
  params: Record<string, Json>
  /** US dollars for a million tokens. Cached input costs the same as other input unless it has a price. */
  inputPrice: number | null
  cachedPrice: number | null
  /** Without one, 1.25 times the input price. */
  cacheWritePrice: number | null
  outputPrice: number | null
  timeoutSeconds: number
  concurrency: number | null
  stream: boolean
}

export const DEFAULT_MODEL_SETTINGS: ModelSettings = {
  id: null,
  class: null,
  effort: null,
  maxOutput: null,
  params: {},
  inputPrice: null,
  cachedPrice: null,
  cacheWritePrice: null,
  outputPrice: null,
  timeoutSeconds: 600,
  concurrency: null,
  stream: false,
}

/** Where a model has no output cap, this is sent to an API that needs one, and to every API under a spending cap. */
export const USUAL_MAX_OUTPUT = 32_000

/** The settings that change a model's answers, and so make it another candidate. */
export function setupOf({ effort, maxOutput, params }: ModelSettings): string {
  const own = Object.entries(params).map(([name, value]) => `${name} ${JSON.stringify(value)}`)
  const stated = [effort && `effort ${effort}`, maxOutput && `output cap ${maxOutput}`, ...own.sort()]
  return stated.filter(Boolean).join(', ') || 'default settings'
}
