import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { replyFromExchange } from '#core/sources/providers/wire/recorded.ts'
import { LACKS_LLAMA, startLlamaServer } from '#test/llama-server.ts'
import { clientFor, question } from './clients.ts'

const APIS = [
  { name: 'chat', kind: 'openai-compatible' },
  { name: 'OpenAI chat', kind: 'openai' },
  { name: 'Responses', kind: 'openai-compatible', api: 'responses' },
  { name: 'Anthropic messages', kind: 'anthropic' },
].flatMap((api) => [false, true].map((stream) => ({ ...api, stream })))

const schema = {
  type: 'object',
  properties: { verdict: { enum: ['pass', 'fail'] } },
  required: ['verdict'],
  additionalProperties: false,
}

describe.skipIf(LACKS_LLAMA)('a real llama-server', () => {
  let server: Awaited<ReturnType<typeof startLlamaServer>>
  beforeAll(async () => {
    server = await startLlamaServer()
  })
  afterAll(() => server?.stop())

  describe.each(APIS)('$name, stream $stream', ({ name, stream, ...endpoint }) => {
    const ask = (changes = {}, key = server.key) =>
      clientFor({ ...endpoint, baseUrl: server.url, key }).complete(
        question({ stream, temperature: 0, maxTokens: 8, ...changes }),
        { maxRetries: 2 },
      )

    test('a reply that meets the cap is a cut-off with real usage, and replays', async () => {
      const { reply, exchanges } = await ask()
      expect(reply).toMatchObject({ finish: 'length', model: 'tiny-random.gguf', outputTokens: 8 })
      expect(reply.text).not.toBe('')
      expect(reply.inputTokens).toBeGreaterThan(Math.max(20, reply.cachedTokens))
      expect(exchanges.map(replyFromExchange)).toEqual([reply])
    })

    test('a conversation with a tool call and its result is accepted', async () => {
      const messages = [
        { role: 'system', text: 'be brief' },
        { role: 'user', text: 'look' },
        {
          role: 'assistant',
          text: 'looking',
          toolCalls: [{ id: 'c', name: 'look', input: { verdict: 'pass' } }],
        },
        { role: 'tool', text: 'a cat', toolCallId: 'c' },
      ]
      expect(
        await ask({ messages, tools: [{ name: 'look', description: 'looks', parameters: schema }] }),
      ).toMatchObject({ kind: 'reply' })
    })

    // llama.cpp applies a schema only on its chat endpoint.
    if (name.endsWith('chat'))
      test('a schema is obeyed', async () => {
        const { reply } = await ask({ jsonSchema: { name: 'verdict', schema }, maxTokens: 400 })
        expect(reply.finish).toBe('stop')
        expect(JSON.parse(reply.text)).toEqual({ verdict: expect.stringMatching(/^(pass|fail)$/) })
      })
    else
      test('a schema is accepted', async () => {
        expect((await ask({ jsonSchema: { name: 'verdict', schema } })).kind).toBe('reply')
      })

    test('a wrong key pauses', async () => {
      expect(await ask({}, 'not-the-key')).toMatchObject({
        kind: 'pause',
        cause: 'key',
        exchanges: [{ status: 401 }],
      })
    })

    test('a prompt that overflows the context is an error at once', async () => {
      const outcome = await ask({ messages: [{ role: 'user', text: 'word '.repeat(3000) }] })
      expect(outcome).toMatchObject({
        kind: 'error',
        message: expect.stringContaining('context'),
        exchanges: [{ status: 400 }],
      })
    })
  })

  test('it lists its model', async () => {
    expect(await clientFor({ baseUrl: server.url, key: server.key }).listModels()).toEqual([
      'tiny-random.gguf',
    ])
  })
})
