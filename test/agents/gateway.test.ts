import { once } from 'node:events'
import { request } from 'node:http'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { openGateway } from '#core/sources/agents/gateway/serve.ts'
import { scratch } from '../support/scratch.ts'

test("the gateway relays only its provider's routes, and only with this attempt's token", async () => {
  const socketPath = join(scratch(), 'socket')
  const relayed = []
  const { token, close } = await openGateway(
    socketPath,
    { id: 'small', provider: { kind: 'anthropic' } },
    {
      relay: async ({ body }) => relayed.push(body) && { status: 200, contentType: 'text/plain', body: '' },
      refused() {},
    },
  )
  onTestFinished(close)
  async function statusOf(path, headers, method = 'POST') {
    const sent = request({ socketPath, path, method, headers, agent: false }).end('{"model":"small"}')
    return (await once(sent, 'response'))[0].resume().statusCode
  }
  const own = { 'x-api-key': token }
  expect(await statusOf('/v1/messages', { authorization: 'Bearer other' })).toBe(401)
  expect(await statusOf('/v1/messages', {})).toBe(401)
  expect(await statusOf('/v1/files', own)).toBe(404)
  expect(await statusOf('/v1/chat/completions', own)).toBe(404)
  expect(await statusOf('/v1/messages', own, 'PUT')).toBe(404)
  expect(await statusOf('/v1/messages?beta=true', own)).toBe(200)
  expect(relayed).toEqual([{ model: 'small' }])
})
