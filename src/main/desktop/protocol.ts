import { randomUUID } from 'node:crypto'
import { protocol, type Session } from 'electron'
import type { Core } from '#core/app/create-core.ts'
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

const lent = new Map<string, string>()

/** Serves a page from memory for as long as `work` takes. A `data:` address would cap it at 2 MB. */
export async function whileServed<T>(html: string, work: (url: string) => Promise<T>): Promise<T> {
  const url = `${APP_URL}lent/${randomUUID()}`
  lent.set(url, html)
  try {
    return await work(url)
  } finally {
    lent.delete(url)
  }
}

export function serveAppScheme(session: Session, core: Core, rendererFolder: string): void {
  session.protocol.handle('app', async ({ url, method }) => {
    const html = lent.get(url)
    if (html !== undefined)
      return new Response(html, { headers: { 'content-type': 'text/html; charset=utf-8' } })
    const { status, headers, body } =
      isAppUrl(url) && method === 'GET'
        ? await servePage(core, rendererFolder, new URL(url).pathname)
        : served(404, 'text/plain', 'Not found')
    return new Response(new Uint8Array(body), { status, headers })
  })
}
