import { randomBytes, timingSafeEqual } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import type { Core } from '#core/app/create-core.ts'
import { isRecord } from '#shared/model/json.ts'
import { SAFETY_HEADERS, type Served, served, servePage } from '../pages.ts'

export interface BrowserHost {
  /** Holds the launch's token as its first path segment, so relative links carry it and no cookie is needed. */
  url: string
  /** An address that leads to `url` once. Other users can read a browser's command line, so it gets this one. */
  ticket(): string
  close(): Promise<void>
}

const MAX_BODY_BYTES = 64 * 2 ** 20

export async function startBrowserHost(core: Core, rendererFolder: string): Promise<BrowserHost> {
  const token = newSecret()
  const tickets = new Set<string>()
  const server = createServer()
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`
  const origin = `http://${host}`

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<Served | null> {
    // The Host check stops DNS rebinding; the Origin check stops other pages in the same browser.
    if (request.headers.host !== host || (request.headers.origin ?? origin) !== origin)
      return refusal(403, 'Forbidden')
    const [, secret = '', path = '/'] = /^\/([^/?]*)(\/[^?]*)?/.exec(request.url ?? '') ?? []
    if (tickets.delete(secret)) return redirect(`/${token}/`)
    if (!isSame(secret, token))
      return refusal(403, 'This address has expired. Open the one that Holdfast printed.')
    if (request.url === `/${token}`) return redirect(`/${token}/`)
    if (request.method === 'POST') return receive(core, path, request)
    if (request.method !== 'GET') return refusal(405, 'Method not allowed')
    return path === '/events' ? streamEvents(core, response) : servePage(core, rendererFolder, path)
  }

  server.on('request', async (request, response) => {
    const reply = await answer(request, response).catch(() => refusal(400, 'Bad request'))
    if (reply) response.writeHead(reply.status, reply.headers).end(reply.body)
  })

  return {
    url: `${origin}/${token}/`,
    ticket() {
      const ticket = newSecret()
      tickets.add(ticket)
      return `${origin}/${ticket}`
    },
    async close() {
      server.close().closeAllConnections()
      await once(server, 'close')
    },
  }
}

async function receive(core: Core, path: string, request: IncomingMessage): Promise<Served> {
  const body = await readBody(request)
  if (!body) return refusal(413, 'The request is too large')
  const [, outcome, upload] = /^\/(upload|unreadable)\/(.+)$/.exec(path) ?? []
  if (upload) {
    core.supplyUpload(decodeURIComponent(upload), outcome === 'upload' ? body : null)
    return served(200, 'text/plain', '')
  }
  const call: unknown = path === '/call' ? JSON.parse(body.toString()) : null
  if (!isRecord(call) || typeof call.method !== 'string') return refusal(400, 'Bad request')
  return served(200, 'application/json', JSON.stringify(await core.call(call.method, call.input)))
}

async function readBody(request: IncomingMessage): Promise<Buffer | null> {
  if (Number(request.headers['content-length']) > MAX_BODY_BYTES) return null
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    size += chunk.length
    if (size > MAX_BODY_BYTES) return null
    chunks.push(chunk)
  }
  return Buffer.concat(chunks)
}

function streamEvents(core: Core, response: ServerResponse): null {
  response.writeHead(200, { ...SAFETY_HEADERS, 'content-type': 'text/event-stream' }).write('retry: 1000\n\n')
  response.on(
    'close',
    core.subscribe((event) => response.write(`data: ${JSON.stringify(event)}\n\n`)),
  )
  return null
}

function refusal(status: number, message: string): Served {
  const reply = served(status, 'text/plain; charset=utf-8', message)
  return { ...reply, headers: { ...reply.headers, connection: 'close' } }
}

function redirect(location: string): Served {
  return { status: 302, headers: { ...SAFETY_HEADERS, location }, body: Buffer.alloc(0) }
}

function newSecret(): string {
  return randomBytes(24).toString('hex')
}

function isSame(given: string, token: string): boolean {
  const a = Buffer.from(given)
  const b = Buffer.from(token)
  return a.length === b.length && timingSafeEqual(a, b)
}
