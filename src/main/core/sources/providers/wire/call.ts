import type { StepDraft } from '#core/benchmark/traces/part.ts'
import type { CallSetup, Exchange } from '#shared/model/calls.ts'
import type { Json } from '#shared/model/json.ts'
import type { OwnEnding, ToolCall } from '#shared/model/trace.ts'

export interface Endpoint {
  kind: string
  baseUrl: string
  key: string | null
  headers?: Record<string, string>
  /** Certificates to trust besides the system's, as PEM. */
  authorities?: string
  /** For a kind that has both. */
  api?: 'chat' | 'responses'
  /** Without one, the environment's proxy variables apply. */
  proxy?: string | null
  connections: number
}

export interface ToolDefinition {
  name: string
  description: string
  parameters: Record<string, unknown>
}

/** A request that an agent wrote. */
export interface Verbatim {
  body: Record<string, unknown>
  headers: Record<string, string>
}

export interface ModelRequest extends CallSetup {
  /** Images are data URIs. */
  messages: StepDraft[]
  tools?: ToolDefinition[]
  jsonSchema?: { name: string; schema: Record<string, unknown> }
  /** In a conversation, the `echo` of each earlier reply. */
  echoes?: Reply['echo'][]
  /** Sent in place of the messages and settings. */
  verbatim?: Verbatim
  stream: boolean
  /** For each attempt, not counting the wait for a free connection. */
  timeoutMs: number
  /** What is left of a task's time. A call that outlasts it is cut. */
  budgetMs?: number
}

export interface Reply {
  text: string
  reasoning: string | null
  toolCalls: ToolCall[]
  /** The reply in its API's own form, where it has reasoning, which must go back unchanged in later turns. */
  echo?: Record<string, unknown>[]
  finish: 'stop' | 'tool-calls' | 'length' | 'refusal' | 'other'
  rawFinish: string | null
  /** As the server returned it. */
  model: string | null
  responseId: string | null
  /** Includes cached input. */
  inputTokens: number | null
  cachedTokens: number | null
  /** Input that was written to the cache, and the part of that which is kept for an hour. */
  cacheWriteTokens?: number
  hourWriteTokens?: number
  /** Includes reasoning. */
  outputTokens: number | null
  /** Only if the server states it. */
  costUsd: number | null
}

export type Usage = Pick<
  Reply,
  'inputTokens' | 'cachedTokens' | 'cacheWriteTokens' | 'hourWriteTokens' | 'outputTokens' | 'costUsd'
>

export type CallEnding =
  /** `latencyMs` is that of the successful attempt alone. */
  | { kind: 'reply'; reply: Reply; latencyMs: number }
  /** `message` may quote the server, which may be quoting a holdout. `endedBy` is set where the failure is the model's own. */
  | { kind: 'error'; message: string; timedOut: boolean; endedBy?: OwnEnding }
  | { kind: 'pause'; cause: 'key' | 'quota'; message: string }
  | { kind: 'cancelled' }

export type CallOutcome = { exchanges: Exchange[]; settings: Record<string, Json> } & CallEnding
