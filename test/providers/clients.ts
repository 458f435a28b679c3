import type { Endpoint, ModelRequest } from '#core/sources/providers/wire/call.ts'
import { type ClientPorts, createClient } from '#core/sources/providers/wire/client.ts'
import { type FakeAnswer, startFakeProvider } from '#test/fake-provider.ts'
import { afterTest } from '#test/scratch.ts'

export const KEY = 'sk-test-4f9c1b7e2d8a6305wxyz'
export const PROMPT = 'What is the secret holdout question?'

export const WIRES = [
  { wire: 'openai-chat', format: 'chat', kind: 'openai' },
  { wire: 'openai-responses', format: 'responses', kind: 'openai', api: 'responses' },
  { wire: 'compatible-chat', format: 'chat', kind: 'openai-compatible' },
  { wire: 'compatible-responses', format: 'responses', kind: 'openai-compatible', api: 'responses' },
  { wire: 'anthropic', format: 'anthropic', kind: 'anthropic' },
  { wire: 'gemini', format: 'gemini', kind: 'gemini' },
  { wire: 'openrouter', format: 'chat', kind: 'openrouter' },
  { wire: 'ollama', format: 'ollama', kind: 'ollama' },
] as const

export const WIRES_BOTH_WAYS = WIRES.flatMap((wire) => [false, true].map((stream) => ({ ...wire, stream })))

export function question(changes: Partial<ModelRequest> = {}): ModelRequest {
  return {
    model: 'm',
    messages: [{ role: 'user', text: PROMPT }],
    stream: false,
    timeoutMs: 20_000,
    ...changes,
  }
}

/** A client that never waits between attempts, and ignores this machine's proxy. */
export function clientFor(endpoint: Partial<Endpoint> & { baseUrl: string }, ports: ClientPorts = {}) {
  const client = createClient(
    { kind: 'openai-compatible', key: KEY, connections: 4, ...endpoint },
    { sleep: async () => {}, random: () => 0, env: {}, ...ports },
  )
  afterTest(client.close)
  return client
}

/** A client of a server that gives these answers in turn, and then keeps giving the last. */
export async function scripted(endpoint: Partial<Endpoint>, answers: FakeAnswer[], ports: ClientPorts = {}) {
  const provider = await startFakeProvider({
    respond: ({ index }) => answers[Math.min(index, answers.length - 1)],
  })
  const client = clientFor({ ...endpoint, baseUrl: provider.url }, ports)
  const ask = (changes: Partial<ModelRequest> = {}, maxRetries = 2) =>
    client.complete(question(changes), { maxRetries })
  return { provider, client, ask }
}
