import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type IncomingMessage } from 'node:http'
import { SandboxFault } from '#core/lib/sandbox/supervise.ts'
import { messageOf } from '#shared/api/result.ts'
import { excerpt } from '#shared/text/display.ts'
import type { Model } from '../../providers/models.ts'
import { admit, type Relayed } from './admit.ts'
import { routesOf } from './routes.ts'

export interface Response {
  status: number
  contentType: string
  body: string
}

export interface Listener {
  /** Calls come one at a time. `null` drops the connection, because the attempt is over. */
  relay(call: Relayed): Promise<Response | null>
  /** The agent had hung up by the time that its latest call was answered. */
  unheard(): void
  /** `isCall` is false for a request to some other path, which many agents make in passing. */
  refused(reason: string, isCall: boolean): void
}

export interface Gateway {
  /** Stands in for the key, and is worth nothing once the gateway has closed. */
  token: string
  /** Waits for the call in flight, which is being paid for. */
  close(): Promise<void>
}

const MOST_BODY_BYTES = 32 * 2 ** 20
const MOST_CONNECTIONS = 32

/** Listens on a socket file, which only the one sandbox is shown. */
export async function openGateway(socket: string, model: Model, listener: Listener): Promise<Gateway> {
  const token = `holdfast-${randomBytes(24).toString('hex')}`
  const routes = routesOf(model.provider)
  let queue: Promise<unknown> = Promise.resolve()

  function refuse(status: number, reason: string, isCall = true): Response {
    listener.refused(reason, isCall)
    const error = { type: 'invalid_request_error', message: `Holdfast's gateway refused this. ${reason}` }
    return { status, contentType: 'application/json', body: JSON.stringify({ type: 'error', error }) }
  }

  async function answer(request: IncomingMessage): Promise<Response | null> {
    const { method, url = '', headers, socket: connection } = request
    const [path = ''] = url.split('?')
    const route = method === 'POST' && routes.get(path)
    if (!route)
      return refuse(
        404,
        `${method} ${excerpt(path, 100)} is not one of: POST ${[...routes.keys()].join(', ')}.`,
        false,
      )
    if (headers.authorization !== `Bearer ${token}` && headers['x-api-key'] !== token)
      return refuse(401, 'The key must be the value of HOLDFAST_TOKEN.')
    // Its body is read only in its turn, so that those that wait take no memory.
    const answered = queue.then(async () => {
      const bytes = await bodyOf(request)
      if (!server.listening) return null
      if (!bytes) return refuse(413, `A request may hold at most ${MOST_BODY_BYTES / 2 ** 20} MB.`)
      const call = admit(route, model.id, parsed(bytes), headers)
      if (typeof call === 'string') return refuse(400, call)
      const response = await listener.relay(call)
      if (response && connection.destroyed) listener.unheard()
      return response
    })
    queue = answered.catch(() => undefined)
    return answered
  }

  const server = createServer({ requestTimeout: 0, keepAliveTimeout: 0 }, async (request, response) => {
    const answered = await answer(request).catch(() => null)
    if (answered)
      response.writeHead(answered.status, { 'content-type': answered.contentType }).end(answered.body)
    else response.destroy()
  })
  server.maxConnections = MOST_CONNECTIONS
  await once(server.listen(socket), 'listening').catch((error: unknown) => {
    throw new SandboxFault(`The gateway could not listen: ${messageOf(error)}`)
  })
  return {
    token,
    async close() {
      server.close()
      server.closeAllConnections()
      await queue
    },
  }
}

async function bodyOf(request: IncomingMessage): Promise<Buffer | null> {
  const chunks: Buffer[] = []
  let bytes = 0
  for await (const chunk of request) {
    bytes += chunk.length
    if (bytes <= MOST_BODY_BYTES) chunks.push(chunk)
  }
  return bytes > MOST_BODY_BYTES ? null : Buffer.concat(chunks)
}

function parsed(bytes: Buffer): unknown {
  try {
    return JSON.parse(bytes.toString())
  } catch {
    return null
  }
}
