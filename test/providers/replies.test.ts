import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { replyFromExchange } from '#core/sources/providers/wire/recorded.ts'
import { requestBodyFor } from '#core/sources/providers/wire/request-body.ts'
import { FAKE_USAGE, saidFrom, serve, startFakeProvider } from '#test/fake-provider.ts'
import { bodyOf } from '#test/fake-provider-formats.ts'
import { clientFor, KEY, PROMPT, question, scripted, WIRES, WIRES_BOTH_WAYS } from './clients.ts'

const RICH = {
  text: 'Grüße, 世界 🌍\n\ndata: not an event',
  reasoning: 'Let me think.',
  toolCalls: [
    { id: 'a', name: 'search', input: { query: 'tides', limit: 2 } },
    { id: 'b', name: 'clock', input: {} },
  ],
}

const recorded = (wire: string, response: string) => ({
  wire,
  url: '',
  request: '{}',
  status: 200,
  headers: {},
  response,
  latencyMs: 0,
  fault: null,
  retryDelayMs: null,
})

describe.each(WIRES_BOTH_WAYS)('$wire, stream $stream', ({ wire, format, stream, ...endpoint }) => {
  test('a reply has its text, reasoning, tool calls, model and usage, and replays from its record', async () => {
    const { ask, provider } = await scripted(endpoint, [RICH])
    const outcome = await ask({ stream })
    expect(outcome.reply).toMatchObject({
      ...RICH,
      finish: 'tool-calls',
      model: 'm-0001',
      responseId: format === 'ollama' ? null : 'reply-1',
      inputTokens: FAKE_USAGE.input,
      cachedTokens: format === 'ollama' ? null : FAKE_USAGE.cached,
      outputTokens: FAKE_USAGE.output,
      costUsd: null,
    })
    const [exchange] = JSON.parse(JSON.stringify(outcome.exchanges))
    expect(exchange).toMatchObject({
      wire,
      status: 200,
      fault: null,
      request: requestBodyFor(endpoint, question({ stream })),
    })
    expect(replyFromExchange(exchange)).toEqual(outcome.reply)
    expect(provider.calls).toMatchObject([{ model: 'm', prompt: PROMPT, body: JSON.parse(exchange.request) }])
  })

  test('a cut-off and a refusal are replies, and are not retried', async () => {
    const { ask, provider } = await scripted(endpoint, [
      { text: '', finish: 'length' },
      { text: 'No.', finish: 'refusal' },
    ])
    expect((await ask({ stream })).reply).toMatchObject({ text: '', finish: 'length' })
    expect((await ask({ stream })).reply).toMatchObject({
      text: 'No.',
      finish: format === 'ollama' ? 'stop' : 'refusal',
    })
    expect(provider.calls).toHaveLength(2)
  })

  test('missing usage is unknown, and a server that ignores "stream" is still read', async () => {
    const { ask } = await scripted(endpoint, [{ usage: false, stream: !stream }])
    expect((await ask({ stream })).reply).toMatchObject({
      text: 'ok',
      inputTokens: null,
      cachedTokens: null,
      outputTokens: null,
    })
  })

  test('no prefix of a response reads as a shorter reply', () => {
    const prefixes = fc.record({ text: fc.string({ unit: 'grapheme', minLength: 1 }), share: fc.nat(999) })
    fc.assert(
      fc.property(prefixes, ({ text, share }) => {
        const body = bodyOf(format, saidFrom({ ...RICH, text }, 'm'), stream)
        expect(replyFromExchange(recorded(wire, body))).toMatchObject({ ...RICH, text })
        const cut = Math.floor((body.length * share) / 1000)
        // Cuts between lines are the ones that leave valid JSON.
        for (const end of [cut, body.lastIndexOf('\n', cut) + 1]) {
          const reply = replyFromExchange(recorded(wire, body.slice(0, end)))
          if (reply) expect(reply).toMatchObject({ ...RICH, text })
        }
      }),
    )
  })
})

describe.each(WIRES)('$wire', ({ wire, format, ...endpoint }) => {
  test('a stream reads the same however its bytes are split', async () => {
    const bytes = Buffer.from(bodyOf(format, saidFrom(RICH, 'm'), true))
    let cuts: number[] = []
    const { origin } = await serve((_, response) => {
      for (const [index, cut] of cuts.entries()) response.write(bytes.subarray(cuts[index - 1] ?? 0, cut))
      response.end()
    })
    const client = clientFor({ ...endpoint, baseUrl: origin })
    await fc.assert(
      fc.asyncProperty(fc.array(fc.nat(bytes.length), { maxLength: 60, size: 'max' }), async (points) => {
        cuts = [...points, bytes.indexOf('世') + 1, bytes.length].sort((a, b) => a - b)
        expect((await client.complete(question({ stream: true }), { maxRetries: 0 })).reply).toMatchObject(
          RICH,
        )
      }),
      { numRuns: 15 },
    )
  })

  test('JSON of any shape is read without throwing', () => {
    const names = fc.constantFrom(
      'choices',
      'message',
      'delta',
      'content',
      'candidates',
      'response',
      'status',
      'error',
      'type',
      'done',
      'usage',
    )
    fc.assert(
      fc.property(fc.dictionary(names, fc.jsonValue()), (value) => {
        expect(() => replyFromExchange(recorded(wire, JSON.stringify(value)))).not.toThrow()
      }),
    )
  })

  test('the model list works with the right key and explains a wrong one', async () => {
    const { url } = await startFakeProvider({ key: KEY, models: ['b', 'a'] })
    expect(await clientFor({ ...endpoint, baseUrl: url }).listModels()).toEqual(['a', 'b'])
    await expect(clientFor({ ...endpoint, baseUrl: url, key: 'wrong' }).listModels()).rejects.toThrow(
      /needs a valid key/,
    )
  })
})

const chatBody = (choice: object, rest = {}) => JSON.stringify({ choices: [choice], ...rest })

test('a prompt that Gemini blocks is a refusal', () => {
  const reply = replyFromExchange(recorded('gemini', '{"promptFeedback":{"blockReason":"OTHER"}}'))
  expect(reply).toMatchObject({ text: '', finish: 'refusal', rawFinish: 'OTHER' })
})

test('an unknown finish reason, a stated cost and malformed arguments are kept as they came', () => {
  const message = { tool_calls: [{ function: { name: 'f', arguments: '{"a":' } }] }
  const body = chatBody({ message, finish_reason: 'constructor' }, { usage: { cost: 0.25 } })
  expect(replyFromExchange(recorded('openrouter', `\n \n${body}`))).toMatchObject({
    finish: 'other',
    rawFinish: 'constructor',
    costUsd: 0.25,
    toolCalls: [{ id: null, name: 'f', input: '{"a":' }],
  })
})

test('streamed tool calls that share an index are told apart by their ids', () => {
  const call = (id: string) => ({
    delta: { tool_calls: [{ index: 0, id, function: { name: id, arguments: '{}' } }] },
  })
  const body = [call('a'), call('b'), { finish_reason: 'stop' }]
    .map((choice) => `data: ${chatBody(choice)}\n\n`)
    .join('')
  expect(replyFromExchange(recorded('compatible-chat', body))?.toolCalls.map(({ name }) => name)).toEqual([
    'a',
    'b',
  ])
})

test("an empty answer is a result, except for OpenRouter's that used no tokens", () => {
  const body = (tokens: number) =>
    chatBody({ message: { content: '' }, finish_reason: 'stop' }, { usage: { completion_tokens: tokens } })
  expect(replyFromExchange(recorded('openai-chat', body(0)))).toMatchObject({ text: '', finish: 'stop' })
  expect(replyFromExchange(recorded('openrouter', body(1)))).toMatchObject({ text: '', finish: 'stop' })
  expect(replyFromExchange(recorded('openrouter', body(0)))).toBeNull()
})
