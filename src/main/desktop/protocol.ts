import { protocol, type Session } from 'electron'
import type { Core } from '../core/index.ts'
import { served, servePage } from '../pages.ts'

export const APP_URL = 'app://holdfast/'

/** In Node the origin of an `app:` URL is "null", so the parts are compared instead. */
export function isAppUrl(url: string): boolean {
  const parsed = URL.parse(url)
  return parsed?.protocol === 'app:' && parsed.host === 'holdfast'
}

/** Must run before the app is ready. */
export function registerAppScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: 'app', privileges: { standard: true, secure: true, supportFetchAPI: true } },
  ])
}

export function serveAppScheme(session: Session, core: Core, rendererFolder: string): void {
  session.protocol.handle('app', async ({ url, method }) => {
    const { status, headers, body } =
      isAppUrl(url) && method === 'GET'
        ? await servePage(core, rendererFolder, new URL(url).pathname)
        : served(404, 'text/plain', 'Not found')
    return new Response(new Uint8Array(body), { status, headers })
  })
}
