import { constants, zstdCompressSync, zstdDecompressSync } from 'node:zlib'
import { sha256 } from '#core/lib/signing/canonical.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { ReadDb, WriteDb } from './database.ts'

// A stored body is one byte that says how it is packed, then the bytes.
const PLAIN = Buffer.of(0)
const ZSTD = Buffer.of(1)
// Below this size, compression costs more time than the space it saves.
const COMPRESS_FROM_BYTES = 1024

// A brief's evidence is this large, and mostly digests, which no level shrinks.
const QUICK_FROM_BYTES = 4 * 2 ** 20
const QUICK = { [constants.ZSTD_c_compressionLevel]: 1 }

export function compress(content: string | Buffer): Buffer {
  const bytes = typeof content === 'string' ? Buffer.from(content) : content
  if (bytes.length >= COMPRESS_FROM_BYTES) {
    // Told the size, zstd sets up tables to fit it, which is most of the time that a small body takes.
    const sized = { pledgedSrcSize: bytes.length, chunkSize: Math.min(bytes.length, 2 ** 20) }
    const compressed = zstdCompressSync(
      bytes,
      bytes.length < QUICK_FROM_BYTES ? sized : { ...sized, params: QUICK },
    )
    if (compressed.length < bytes.length) return Buffer.concat([ZSTD, compressed])
  }
  return Buffer.concat([PLAIN, bytes])
}

/** A body that fits in `chunkSize` is unpacked without a copy. */
export function decompress(body: Buffer, chunkSize?: number): Buffer {
  return body[0] === ZSTD[0] ? zstdDecompressSync(body.subarray(1), { chunkSize }) : body.subarray(1)
}

/** Hashed and compressed ahead of the transaction that stores it. */
export interface PreparedBlob {
  hash: string
  body: Buffer
}

export function prepareBlob(content: string | Buffer): PreparedBlob {
  const bytes = typeof content === 'string' ? Buffer.from(content) : content
  return { hash: sha256(bytes), body: compress(bytes) }
}

export function putBlob(tx: WriteDb, blob: PreparedBlob, importRef = 0): string {
  // A blob that something else comes to rely on must outlive the import that first wrote it.
  tx.run(
    `INSERT INTO blobs (hash, import_ref, body) VALUES (?, ?, ?)
     ON CONFLICT (hash) DO UPDATE SET import_ref = 0 WHERE excluded.import_ref = 0 AND import_ref != 0`,
    blob.hash,
    importRef,
    blob.body,
  )
  return blob.hash
}

/** Whether it is stored for good. One that an import brought may still go with that import. */
export function hasBlob(db: ReadDb, hash: string): boolean {
  return db.get('SELECT 1 FROM blobs WHERE hash = ? AND import_ref = 0', hash) !== undefined
}

export function readBlob(db: ReadDb, hash: string): Buffer {
  const row = db.get<{ body: Buffer }>('SELECT body FROM blobs WHERE hash = ?', hash)
  if (!row) throw new HoldfastError('not-found', `The vault has no stored content named ${hash}.`)
  return decompress(row.body)
}

export function assertBlobIntact(db: ReadDb, hash: string): void {
  if (sha256(readBlob(db, hash)) !== hash) throw new Error(`its stored content ${hash} was changed`)
}

export function deleteBlob(tx: WriteDb, hash: string): void {
  tx.run('DELETE FROM blobs WHERE hash = ?', hash)
}

/** Those that only an unfinished import relies on. */
export function deleteBlobsOfImport(tx: WriteDb, importRef: number): void {
  tx.run('DELETE FROM blobs WHERE import_ref = ?', importRef)
}
