import { createProvider } from './provider.js'
import { summarize, translate } from './routes.js'

const ROUTES = new Map([
  ['/summarize', summarize],
  ['/translate', translate],
])

/** Returns a handler from `{ path, body }` to `{ status, headers?, body }`. Header names are in lower case. */
export function createApp({ apiKey, fetch, logger }) {
  const provider = createProvider({ apiKey, fetch })
  return async function handle({ path, body = {} }) {
    const route = ROUTES.get(path)
    if (!route) return { status: 404, body: { error: { code: 'not_found', message: 'No such route' } } }
    return route(body, { provider, logger })
  }
}
