import { request } from 'node:http'
import { expect, test, vi } from 'vitest'
import { proxyFor } from '#core/sources/providers/wire/address.ts'
import { replyFromExchange } from '#core/sources/providers/wire/recorded.ts'
import { RESPONSE_LIMIT_BYTES } from '#core/sources/providers/wire/transport.ts'
import { serve, startFakeProvider } from '#test/fake-provider.ts'
import { clientFor, KEY, question, scripted } from './clients.ts'

const ONCE = { maxRetries: 0 }

/** Forwards plain requests, and refuses every tunnel. */
async function startProxy() {
  const seen = []
  const note = ({ method, url, headers }) => seen.push({ method, url, headers })
  const { origin, server } = await serve((incoming, outgoing) => {
    note(incoming)
    const { url, method, headers } = incoming
    incoming.pipe(
      request(url, { method, headers, agent: false }, (answer) =>
        answer.pipe(outgoing.writeHead(answer.statusCode)),
      ),
    )
  })
  server.on('connect', (incoming, socket) => {
    note(incoming)
    socket.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n')
  })
  return { origin, seen }
}

test('many calls share a bounded set of connections', async () => {
  const { ask, provider } = await scripted({ connections: 3 }, [{ delayMs: 5 }])
  const outcomes = await Promise.all(Array.from({ length: 40 }, () => ask()))
  expect(outcomes.map(({ kind }) => kind)).toEqual(Array(40).fill('reply'))
  expect(provider.connections()).toBe(3)
})

test('waiting for a connection counts towards neither the time-out nor the latency', async () => {
  const { ask } = await scripted({ connections: 1 }, [{ delayMs: 900 }, {}])
  const [, queued] = await Promise.all([ask(), ask({ timeoutMs: 700 }, 0)])
  expect(queued.kind).toBe('reply')
  expect(queued.latencyMs).toBeLessThan(700)
})

test('a time-out too long for a timer does not fire at once', async () => {
  const { ask } = await scripted({}, [{ delayMs: 30 }])
  expect((await ask({ timeoutMs: 2 ** 32 }, 0)).kind).toBe('reply')
})

test('a cancel ends a call in flight and one in the queue, and frees the connection', async () => {
  const { client, ask, provider } = await scripted({ connections: 1 }, [{ fault: 'hang' }, {}])
  const stop = new AbortController()
  const calls = [1, 2].map(() => client.complete(question(), { maxRetries: 5, signal: stop.signal }))
  await vi.waitUntil(() => provider.calls.length === 1, { timeout: 10_000, interval: 5 })
  stop.abort()
  expect(await Promise.all(calls)).toMatchObject([
    { kind: 'cancelled', exchanges: [{ fault: 'cancelled' }] },
    { kind: 'cancelled', exchanges: [] },
  ])
  expect((await ask()).kind).toBe('reply')
  expect(provider.calls).toHaveLength(2)
})

test('a cancel interrupts the wait before a retry', async () => {
  const { client } = await scripted(
    {},
    [{ raw: { status: 429, headers: { 'retry-after': '500' }, body: '' } }],
    { sleep: undefined },
  )
  const stop = new AbortController()
  const onRetry = () => setTimeout(() => stop.abort(), 10)
  const outcome = await client.complete(question(), { maxRetries: 1, signal: stop.signal, onRetry })
  expect(outcome).toMatchObject({ kind: 'cancelled', exchanges: [{ status: 429 }] })
})

test('closing a client cancels its calls, present and future', async () => {
  const { client, ask, provider } = await scripted({}, [{ fault: 'hang' }])
  const call = ask()
  await vi.waitUntil(() => provider.calls.length === 1, { timeout: 10_000, interval: 5 })
  await client.close()
  expect([(await call).kind, (await ask()).kind]).toEqual(['cancelled', 'cancelled'])
})

test('a server that is down is retried, and the error says what to check', async () => {
  const { ask, client, provider } = await scripted({}, [{}])
  await provider.close()
  const outcome = await ask()
  expect(outcome).toMatchObject({
    kind: 'error',
    timedOut: false,
    message: expect.stringContaining('server is running'),
  })
  expect(outcome.exchanges).toHaveLength(3)
  await expect(client.listModels()).rejects.toThrow(/connection refused/)
})

test('a connection test explains a server that is not a model provider', async () => {
  const { origin } = await serve((_, response) => response.end('{"hello":1}'))
  await expect(clientFor({ baseUrl: origin }).listModels()).rejects.toThrow(
    /did not answer with a list of models/,
  )
})

test('https to a plain server is an error at once', async () => {
  const { url } = await startFakeProvider()
  const outcome = await clientFor({ baseUrl: url.replace('http', 'https') }).complete(question(), {
    maxRetries: 3,
  })
  expect(outcome).toMatchObject({ kind: 'error', exchanges: [{ fault: 'not a TLS server' }] })
})

test('a malformed base URL, proxy or key is explained without being repeated', async () => {
  const { url, calls } = await startFakeProvider()
  const endpoints = [
    { baseUrl: 'hunter2' },
    { baseUrl: url.replace('//', '//me:hunter2@') },
    { proxy: 'hunter2://' },
    { key: 'hunter2\nx' },
  ]
  const outcomes = await Promise.all(
    endpoints.map((endpoint) => clientFor({ baseUrl: url, ...endpoint }).complete(question(), ONCE)),
  )
  expect(outcomes.map(({ kind }) => kind)).toEqual(['error', 'error', 'error', 'pause'])
  expect(JSON.stringify(outcomes)).not.toMatch(/hunter2|bug/)
  expect(calls).toEqual([])
})

test('a response over the size limit is an error at once', async () => {
  const { origin } = await serve((_, response) => response.end(Buffer.alloc(RESPONSE_LIMIT_BYTES + 1, ' ')))
  const outcome = await clientFor({ baseUrl: origin }).complete(question(), { maxRetries: 3 })
  expect([outcome.kind, ...outcome.exchanges.map(({ fault }) => fault)]).toEqual([
    'error',
    'response over 64 MB',
  ])
})

test.each([false, true])('a key that a model repeats is removed, stream %s', async (stream) => {
  const { ask } = await scripted({}, [
    { text: `It is ${KEY}.`, toolCalls: [{ name: 'f', input: { key: KEY } }] },
  ])
  const outcome = await ask({ stream, messages: [{ role: 'user', text: KEY }] })
  expect(outcome.reply.text).toBe('It is [key removed].')
  expect(JSON.stringify(outcome)).not.toMatch(/sk-|wxyz/)
  expect(replyFromExchange(outcome.exchanges[0])).toEqual(outcome.reply)
})

test('a key is removed from error messages and headers, and cookies are not kept', async () => {
  const headers = { 'x-request-id': KEY, 'set-cookie': 'session=1' }
  const { ask } = await scripted({}, [
    { raw: { status: 400, headers, body: `Saw ${KEY}, sk-te...wxyz and ****wxyz` } },
  ])
  const outcome = await ask()
  expect(outcome.message).toContain('Saw [key removed], [key removed] and [key removed]')
  expect(JSON.stringify(outcome)).not.toMatch(/sk-|wxyz|session/)
})

test("a placeholder key leaves a model's answer alone", async () => {
  const { ask } = await scripted({ key: 'EMPTY' }, [{ text: 'The set is EMPTY.' }])
  expect((await ask()).reply.text).toBe('The set is EMPTY.')
})

test('a chosen proxy carries the call, with its own credentials', async () => {
  const proxy = await startProxy()
  const { ask, provider } = await scripted({ proxy: proxy.origin.replace('//', '//me:pw@') }, [{}])
  expect((await ask({ stream: true })).reply.text).toBe('ok')
  expect(proxy.seen).toMatchObject([
    { url: `${provider.url}/chat/completions`, headers: { 'proxy-authorization': `Basic ${btoa('me:pw')}` } },
  ])
})

test('https asks the proxy for a tunnel without the key, and a refusal is an error at once', async () => {
  const [proxy, { url }] = [await startProxy(), await startFakeProvider()]
  const client = clientFor({ baseUrl: url.replace('http', 'https'), proxy: proxy.origin })
  expect(await client.complete(question(), { maxRetries: 3 })).toMatchObject({
    kind: 'error',
    exchanges: [{ fault: 'proxy answered 407' }],
  })
  expect(proxy.seen).toMatchObject([{ method: 'CONNECT', url: new URL(url).host }])
  expect(JSON.stringify(proxy.seen)).not.toContain(KEY)
})

test("the environment's proxy is not used for loopback", async () => {
  const proxy = await startProxy()
  const { ask } = await scripted({}, [{}], { env: { HTTP_PROXY: proxy.origin } })
  expect((await ask()).kind).toBe('reply')
  expect(proxy.seen).toEqual([])
})

test.each([
  ['https://api.example.test', '', 'secure.test'],
  ['http://api.example.test', '', 'plain.test'],
  ['https://api.example.test', 'other.test, .example.test', undefined],
  ['https://api.example.test', 'example.test:443', undefined],
  ['https://api.example.test', 'example.test:8443', 'secure.test'],
  ['https://api.example.test', 'ample.test', 'secure.test'],
  ['https://api.example.test', '*', undefined],
  ['http://localhost:1', '', undefined],
  ['http://[::1]:1', '', undefined],
  ['http://127.0.0.1.example.test', '', 'plain.test'],
])('%s with NO_PROXY "%s" is routed by %s', (target, NO_PROXY, host) => {
  const env = { HTTPS_PROXY: 'http://secure.test', http_proxy: 'plain.test:3128', NO_PROXY }
  expect(proxyFor(new URL(target), null, env)?.hostname).toBe(host)
})
