import { describe, expect, test } from 'vitest'
import { replyFromExchange } from '#core/sources/providers/wire/recorded.ts'
import { KEY, PROMPT, question, scripted, WIRES_BOTH_WAYS } from './clients.ts'

const PASSING = [
  ['disconnect', /disconnected|reset/, 500],
  ['reset', /disconnected|reset/, 500],
  ['cut-short', /disconnected|reset/, 500],
  ['truncated', /truncated body|no finish reason|unreadable body/, 500],
  ['empty', /empty body/, 500],
  ['no-finish', /no finish reason/, 500],
  ['throttle', /throttled/, 20],
  ['throttle-seconds', /throttled/, 2000],
  ['throttle-date', /throttled/, 3000],
  ['server-error', /HTTP 500/, 500],
  ['overloaded', /HTTP 5(03|29)/, 500],
  ['bad-gateway', /HTTP 502/, 500],
  ['error-in-200', /error inside a 200/, 500],
] as const

describe.each(WIRES_BOTH_WAYS)('$wire, stream $stream', ({ wire: _, format: __, stream, ...endpoint }) => {
  test.each(PASSING)('%s is retried, and its cause and delay are recorded', async (fault, cause, delayMs) => {
    const [waits, retries] = [[], []]
    const { client } = await scripted(endpoint, [{ fault, text: 'A partial answer' }, {}], {
      sleep: async (ms) => waits.push(ms),
    })
    const outcome = await client.complete(question({ stream }), {
      maxRetries: 1,
      onRetry: (retry) => retries.push(retry),
    })
    expect(outcome).toMatchObject({
      kind: 'reply',
      reply: { text: 'ok' },
      latencyMs: outcome.exchanges[1].latencyMs,
    })
    expect(retries).toEqual([{ attempt: 1, cause: expect.stringMatching(cause), delayMs }])
    expect(retries[0].cause).not.toContain(PROMPT)
    expect(waits).toEqual([delayMs])
    expect(outcome.exchanges).toMatchObject([
      { fault: retries[0].cause, retryDelayMs: delayMs },
      { fault: null, retryDelayMs: null },
    ])
    expect(replyFromExchange(outcome.exchanges[0])).toBeNull()
  })

  test('silence before or during the body is retried, then ends as a time-out', async () => {
    const { ask } = await scripted(endpoint, [{ fault: 'hang' }, { fault: 'stall' }])
    expect(await ask({ stream, timeoutMs: 100 }, 1)).toMatchObject({
      kind: 'error',
      timedOut: true,
      exchanges: [{ retryDelayMs: 500 }, { fault: 'timed out after 0.1 s' }],
    })
  })

  test.each(['bad-request', 'forbidden', 'not-found', 'not-supported', 'redirect'] as const)(
    '%s is an error at once',
    async (fault) => {
      const { ask, provider } = await scripted(endpoint, [{ fault }, {}])
      expect(await ask({ stream })).toMatchObject({
        kind: 'error',
        timedOut: false,
        message: expect.stringMatching(/HTTP \d{3}/),
      })
      expect(provider.calls).toHaveLength(1)
    },
  )

  test.each([
    ['bad-key', 'key', /Set its key/],
    ['quota', 'quota', /Add credit/],
  ] as const)('%s pauses, says what to do and keeps no trace of the key', async (fault, cause, advice) => {
    const { ask, provider } = await scripted(endpoint, [{ fault }, {}])
    const outcome = await ask({ stream })
    expect(outcome).toMatchObject({ kind: 'pause', cause, message: expect.stringMatching(advice) })
    expect(outcome.message).not.toContain(PROMPT)
    expect(JSON.stringify(outcome)).not.toMatch(/sk-tes|wxyz/)
    expect(provider.calls).toHaveLength(1)
    expect(JSON.stringify(provider.calls[0].headers)).toContain(KEY)
  })
})

const partial = (rest: object) => ({
  choices: [{ message: { content: 'Half' }, finish_reason: 'error', ...rest }],
})

test.each([
  ['partial text beside an error', 'reply', { body: partial({ error: { code: 502 } }) }],
  ['a finish reason of "error"', 'reply', { body: partial({}) }],
  ['an error event of plain text', 'reply', { body: 'event: error\ndata: upstream gone\n\n' }],
  ['a web page', 'reply', { body: '<html>Sign in</html>' }],
  ['a 408', 'reply', { status: 408, body: '' }],
  [
    'a 409 that the server says to retry',
    'reply',
    { status: 409, headers: { 'x-should-retry': 'true' }, body: '' },
  ],
  ['a 409', 'error', { status: 409, body: '' }],
  [
    'a 500 that the server says not to retry',
    'error',
    { status: 500, headers: { 'x-should-retry': 'false' }, body: '' },
  ],
  [
    'a context overflow inside a 200',
    'error',
    { body: partial({ error: { code: 502, metadata: { error_type: 'context_length_exceeded' } } }) },
  ],
  [
    'no host that fits the privacy rules',
    'error',
    { status: 503, body: { error: { message: 'No endpoints found matching your data policy' } } },
  ],
  [
    'a 400 that quotes a prompt about keys',
    'error',
    { status: 400, body: { error: { message: 'Flagged: Invalid API key' } } },
  ],
  ['no credit inside a 200', 'pause', { body: { error: { code: 402 } } }],
  [
    'a spend limit sent as a 400',
    'pause',
    {
      status: 400,
      body: { error: { message: 'You have reached your specified workspace API usage limits.' } },
    },
  ],
  ['a bad key inside a list', 'pause', { status: 400, body: [{ error: { message: 'API key not valid.' } }] }],
  ['a wait of an hour', 'pause', { status: 429, headers: { 'retry-after': '3600' }, body: '' }],
])('%s ends as %s', async (_, kind, raw) => {
  const { ask, provider } = await scripted({ kind: 'openrouter' }, [{ raw }, {}])
  expect((await ask()).kind).toBe(kind)
  expect(provider.calls).toHaveLength(kind === 'reply' ? 2 : 1)
})

test.each([
  [0, [500, 1000, 2000, 4000, 8000, 16_000, 30_000, 30_000]],
  [1, [250, 500, 1000, 2000, 4000, 8000, 15_000, 15_000]],
])('waits double up to a cap, with jitter at %d', async (random, delays) => {
  const { ask } = await scripted({}, [{ fault: 'server-error' }], { random: () => random })
  const outcome = await ask({}, 8)
  expect(outcome.exchanges.map(({ retryDelayMs }) => retryDelayMs)).toEqual([...delays, null])
  expect(outcome).toMatchObject({
    kind: 'error',
    timedOut: false,
    message: expect.stringContaining('after 9 attempts'),
  })
})

test("jitter never shortens the server's hint, and a senseless hint is ignored", async () => {
  const hint = (value: string) => ({ raw: { status: 429, headers: { 'retry-after': value }, body: '' } })
  const { ask } = await scripted({}, [hint('2'), hint('-5'), hint('soon'), {}], { random: () => 1 })
  expect((await ask({}, 3)).exchanges.map(({ retryDelayMs }) => retryDelayMs)).toEqual([
    2500,
    500,
    1000,
    null,
  ])
})

test('no retries means one attempt', async () => {
  const { ask } = await scripted({}, [{ fault: 'throttle' }, {}])
  expect(await ask({}, 0)).toMatchObject({ kind: 'error', exchanges: [{ status: 429, retryDelayMs: null }] })
})
