export interface ModelSettings {
  /** A label such as "frontier" or "local". */
  class: string | null
  /** US dollars for a million tokens. Cached input costs the same as other input unless it has a price. */
  inputPrice: number | null
  cachedPrice: number | null
  outputPrice: number | null
  timeoutSeconds: number
  concurrency: number | null
  stream: boolean
}

export const DEFAULT_MODEL_SETTINGS: ModelSettings = {
  class: null,
  inputPrice: null,
  cachedPrice: null,
  outputPrice: null,
  timeoutSeconds: 600,
  concurrency: null,
  stream: false,
}
