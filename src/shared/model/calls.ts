import type { Json } from './json.ts'
import type { Effort } from './model-settings.ts'

/** One attempt as it crossed the wire, less the key. */
export interface Exchange {
  /** The adapter that reads `response`. */
  wire: string
  url: string
  request: string
  status: number | null
  headers: Record<string, string>
  /** The body, or as much of it as arrived. */
  response: string
  latencyMs: number
  /** Never quotes the response. */
  fault: string | null
  /** Set if the attempt was retried. */
  retryDelayMs: number | null
}

/** What a server may refuse in a request, and a call can do without. */
export type Refusable = 'seed' | 'temperature' | 'schema' | 'encrypted reasoning' | 'reasoning summary'

/** All that decides a request's body, besides its messages and tools. */
export interface CallSetup {
  /** The provider's own id. */
  model: string
  seed?: number
  temperature?: number
  maxTokens?: number
  effort?: Effort
  params?: Record<string, Json>
  /** What is left out, because the model refuses it. */
  without?: Refusable[]
}

/** One call to a model or a judge, with every attempt that it took. */
export interface RecordedCall {
  /** As PROVIDER/MODEL. */
  model: string
  /** The check that a judge was asked about; `null` for the model's own answer. */
  check: string | null
  kind: string
  api: 'chat' | 'responses'
  stream: boolean
  /** What was really sent, apart from the messages. */
  settings: Record<string, Json>
  /** Absent from the calls of vault format 15. */
  setup?: CallSetup
  exchanges: Exchange[]
  /** On an agent's call that was answered. `step` holds the reply, and counts from 0. */
  usage?: { step: number; inputTokens: number | null; outputTokens: number | null; costUsd: number | null }
}
