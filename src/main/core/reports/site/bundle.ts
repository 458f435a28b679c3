import { createWriteStream } from 'node:fs'
import { pipeline } from 'node:stream/promises'
import yazl from 'yazl'
import { readBlob } from '#core/storage/database/blobs.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { TaskPacket } from '#shared/model/task.ts'
import { type PublicTrace, storedImages, type TraceContent } from './public-trace.ts'

/** One trace's artifacts, as a zip archive. */
export async function writeBundle(
  db: ReadDb,
  file: string,
  packet: TaskPacket,
  { content: _, ...facts }: PublicTrace,
  content: TraceContent,
): Promise<void> {
  const { steps, ledger, patch, tests, output, ...provenance } = content
  const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`
  const members = new Map<string, string | Buffer | null>([
    ['trace.json', json({ ...provenance, ...facts })],
    ['prompts.json', json(steps.filter((step) => step.role === 'system' || step.role === 'user'))],
    ['transcript.json', json(steps)],
    ['tool-log.json', json(steps.filter((step) => step.role === 'tool' || step.toolCalls))],
    ['output.txt', output],
    ['patch.diff', patch],
    ['tests.json', tests.length > 0 ? json(tests) : null],
    ['ledger.json', json(ledger)],
  ])
  for (const { blob, name } of storedImages(content)) members.set(`images/${name}`, readBlob(db, blob))
  for (const { path, sha256, input } of packet.files ?? [])
    if (input) members.set(`inputs/${path}`, readBlob(db, sha256))
  const zip = new yazl.ZipFile()
  for (const [name, body] of members) if (body !== null) zip.addBuffer(Buffer.from(body), name)
  zip.end()
  await pipeline(zip.outputStream, createWriteStream(file))
}
