import { readBlob } from '#core/storage/database/blobs.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { TraceImage } from '#shared/model/trace.ts'
import { excerpt } from '#shared/text/display.ts'

export interface StoredImage {
  mediaType: string
  bytes: Buffer
}

// Raster formats only, known by their bytes and not by what the file claims: SVG can carry script.
const SIGNATURES: [mediaType: string, start: RegExp][] = [
  ['image/png', /^89504e470d0a1a0a/],
  ['image/jpeg', /^ffd8ff/],
  ['image/gif', /^47494638/],
  ['image/webp', /^52494646.{8}57454250/],
]

export function mediaTypeOf(bytes: Buffer): string | undefined {
  const start = bytes.toString('hex', 0, 12)
  return SIGNATURES.find(([, signature]) => signature.test(start))?.[0]
}

export function storeImage(source: string, keep: (bytes: Buffer) => string): TraceImage {
  const header = /^data:([^,]{0,100});base64,/i.exec(source)
  if (!header) return { kind: 'absent', reference: excerpt(source, 500) }
  const bytes = Buffer.from(source.slice(header[0].length), 'base64')
  const mediaType = mediaTypeOf(bytes)
  if (mediaType) return { kind: 'stored', blob: keep(bytes), mediaType }
  return {
    kind: 'absent',
    reference: `${bytes.length} bytes labelled ${header[1]}, not PNG, JPEG, GIF or WebP`,
  }
}

export function readImage(db: ReadDb, blob: string): StoredImage | null {
  try {
    const bytes = readBlob(db, blob)
    const mediaType = mediaTypeOf(bytes)
    return mediaType ? { mediaType, bytes } : null
  } catch (error) {
    if (error instanceof HoldfastError) return null
    throw error
  }
}
