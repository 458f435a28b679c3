import type { Db } from '#core/storage/database/database.ts'
import type { RunRetry } from '#shared/api/runs.ts'
import type { Model } from '../providers/models.ts'
import { endpointOf } from '../providers/store.ts'
import type { Route } from '../providers/wire/adapter.ts'
import type { Endpoint } from '../providers/wire/call.ts'
import { type CallOptions, type Client, createClient, type Retry } from '../providers/wire/client.ts'
import { fitterFor } from './fit-request.ts'
import type { Question } from './request.ts'
import { type Reservation, worstCaseOf } from './spending.ts'
import type { Answered, Work } from './work.ts'

/** What the run decides for each call. */
export interface Gates extends Pick<CallOptions, 'stopWaiting'> {
  /** Asked before each attempt, with the most that it can cost. */
  admit(worstUsd: number): Promise<Reservation | null>
}

export interface Callers {
  ask(model: Model, work: Work, question: Question, gates: Gates, route?: Route): Promise<Answered | null>
  /** Providers that are down or answered with a bad key or a spent quota, and what to do about each. */
  paused: Map<string, string>
  /** The retries since this was last called. */
  takeRetries(): RunRetry[]
  /** Drops every call in flight. Nothing can be asked afterwards. */
  close(): Promise<void>
}

interface Settings {
  concurrency: number
  maxRetries: number
  isCapped: boolean
  clock(): Date
}

// Past this many calls in a row that used up their retries, the rest of a long run would only make errors, slowly.
const DOWN_AFTER_CALLS = 25

/** One client, and so one bounded pool, for each provider of a run and each API that its agents speak. */
export function callersFor(
  db: Db,
  models: Model[],
  { concurrency, maxRetries, isCapped, clock }: Settings,
): Callers {
  const providers = new Map(models.map(({ provider }) => [provider.name, provider]))
  const endpoints = new Map(
    [...providers].map(([name, provider]) => [name, endpointOf(db, provider, concurrency)]),
  )
  const clients = new Map<string, Client>()
  function clientOf(provider: string, { kind, api }: Route): Client {
    const key = `${provider} ${kind} ${api}`
    const client = clients.get(key) ?? createClient({ ...(endpoints.get(provider) as Endpoint), kind, api })
    clients.set(key, client)
    return client
  }
  const fitted = fitterFor(db, isCapped)
  const paused = new Map<string, string>()
  const retries: RunRetry[] = []
  const lostInARow = new Map<string, number>()
  let closing: Promise<unknown> | undefined
  return {
    paused,
    async ask(model, work, question, { stopWaiting, admit }, route = model.provider) {
      if (closing) return null
      const { name, provider, settings: own } = model
      const stream = question.verbatim ? question.verbatim.body.stream === true : own.stream
      const onRetry = (retry: Retry): void =>
        void retries.push({ ...retry, task: work.task.id, model: name, at: clock().toISOString() })
      const { outcome, setup, rejected } = await fitted(model, question, route, (tried) =>
        clientOf(provider.name, route).complete(
          { ...question, ...tried, stream, timeoutMs: own.timeoutSeconds * 1000 },
          {
            maxRetries,
            onRetry,
            stopWaiting,
            admit: async (body) => (await admit(worstCaseOf(model, body, tried.maxTokens)))?.settle ?? null,
          },
        ),
      )
      if (outcome.kind === 'pause')
        paused.set(provider.name, `${provider.name} is paused. ${outcome.message}`)
      const { settings, exchanges, ...ending } = outcome
      const isLost = outcome.kind === 'error' && exchanges.length > Math.max(1, maxRetries)
      const lost = isLost ? (lostInARow.get(provider.name) ?? 0) + 1 : 0
      lostInARow.set(provider.name, lost)
      if (lost === DOWN_AFTER_CALLS) {
        paused.set(
          provider.name,
          `${provider.name} is paused. ${lost} calls in a row failed after every retry. Check that it is up, then resume.`,
        )
      }
      if (ending.kind === 'pause' || ending.kind === 'cancelled') return null
      return {
        outcome: ending,
        call: {
          model: name,
          check: null,
          kind: route.kind,
          api: route.api,
          stream,
          settings,
          setup,
          exchanges: [...rejected, ...exchanges],
        },
      }
    },
    takeRetries: () => retries.splice(0),
    async close() {
      closing ??= Promise.all([...clients.values()].map((client) => client.close()))
      await closing
    },
  }
}
