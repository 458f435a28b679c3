import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:https'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { startFakeProvider } from '#test/fake-provider.ts'
import { numberedTasks, runnableVault } from '#test/runs.ts'
import { scratch } from '#test/scratch.ts'
import { clientFor, KEY, question } from './clients.ts'

test.each([
  ['', 'chat', '/openai/v1/chat/completions'],
  ['/openai/v1/', 'responses', '/openai/v1/responses'],
  ['?api-version=2025-04-01', 'chat', '/openai/deployments/m/chat/completions?api-version=2025-04-01'],
  [
    '/openai/deployments/own/chat/completions?api-version=2025-04-01',
    'chat',
    '/openai/deployments/own/chat/completions?api-version=2025-04-01',
  ],
])("Azure at %j is asked in Azure's way", async (tail, api, path) => {
  const server = await startFakeProvider()
  const client = clientFor({ kind: 'azure', api, baseUrl: server.url.replace('/v1', tail) })
  await client.complete(question({ maxTokens: 50 }), { maxRetries: 0 })
  const cap = api === 'chat' ? 'max_completion_tokens' : 'max_output_tokens'
  expect(server.calls).toMatchObject([{ path, headers: { 'api-key': KEY }, body: { [cap]: 50 } }])
  expect(server.calls[0].headers.authorization).toBeUndefined()
})

test("a header's value is sent, shown nowhere, and dropped when the address changes", async () => {
  const secret = 'tenant-7f3a9c21d4e8'
  const { call, addProvider, run, traces } = await runnableVault(numberedTasks(1))
  const server = await addProvider(
    'gate',
    { respond: () => ({ text: `ok ${secret}` }) },
    { headers: { 'X-Tenant': secret } },
  )
  await run({ models: ['gate/m'] })
  const { traceId } = (await traces())[0]
  const shown = [
    await call('providers.list', {}),
    await call('traces.get', { traceId }),
    await call('traces.calls', { traceId }),
  ]
  expect([server.calls[0].headers['x-tenant'], JSON.stringify(shown).includes(secret)]).toEqual([
    secret,
    false,
  ])

  const moved = await addProvider('gate', {})
  await run({ models: ['gate/m'] })
  expect(moved.calls[0].headers['x-tenant']).toBeUndefined()
})

test('a private authority is trusted for the provider that names its file, and for no other', async () => {
  const folder = scratch({ 'notes.pem': 'No certificate.' })
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(folder, name))
  const making =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1'
  execFileSync('openssl', [...making.split(' '), '-keyout', key, '-out', cert], { stdio: 'ignore' })
  const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (_, response) =>
    response.end('{"data":[{"id":"m"}]}'),
  )
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())

  const { call } = await runnableVault(numberedTasks(1))
  const connect = async (name, caFile) => {
    await call('providers.save', {
      name,
      kind: 'openai-compatible',
      baseUrl: `https://127.0.0.1:${server.address().port}/v1`,
      caFile,
    })
    return call('providers.test', { name })
  }
  expect(await connect('trusting', cert)).toMatchObject({ models: ['m'] })
  await expect(connect('other')).rejects.toThrow('untrusted certificate')
  await expect(connect('other', join(folder, 'notes.pem'))).rejects.toThrow(
    'notes.pem: It holds no certificate.',
  )
})
