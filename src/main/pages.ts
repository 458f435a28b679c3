import { readFile } from 'node:fs/promises'
import { extname, join, sep } from 'node:path'
import type { Core } from '#core/app/create-core.ts'

export interface Served {
  status: number
  headers: Record<string, string>
  body: Buffer
}

// Monaco creates style elements without a nonce; nothing else may be inline, and nothing may be remote.
const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "worker-src 'self'",
  "connect-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "font-src 'self' data:",
  "img-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ')

export const SAFETY_HEADERS: Record<string, string> = {
  'content-security-policy': CONTENT_SECURITY_POLICY,
  // Keeps traces and images out of the browser's disk cache.
  'cache-control': 'no-store',
  'x-content-type-options': 'nosniff',
  'x-dns-prefetch-control': 'off',
  'referrer-policy': 'no-referrer',
  'cross-origin-resource-policy': 'same-origin',
}

const MEDIA_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.woff2': 'font/woff2',
  '.ttf': 'font/ttf',
}

export function served(status: number, mediaType: string, body: Buffer | string): Served {
  return {
    status,
    headers: { ...SAFETY_HEADERS, 'content-type': mediaType },
    body: typeof body === 'string' ? Buffer.from(body) : body,
  }
}

/** Answers a GET for the renderer's files or a stored image. Both window hosts serve exactly this. */
export async function servePage(core: Core, rendererFolder: string, pathname: string): Promise<Served> {
  try {
    const blob = /^\/images\/([0-9a-f]{64})$/.exec(pathname)?.[1]
    const image = blob && core.image(blob)
    if (image) return served(200, image.mediaType, image.bytes)
    const file = join(rendererFolder, pathname === '/' ? 'index.html' : decodeURIComponent(pathname))
    const mediaType = MEDIA_TYPES[extname(file)]
    if (mediaType && file.startsWith(join(rendererFolder, sep)))
      return served(200, mediaType, await readFile(file))
  } catch {
    // A malformed path and a missing file get the same answer.
  }
  return served(404, 'text/plain', 'Not found')
}
