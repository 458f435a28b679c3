import { closeSync, openSync, readdirSync, readSync, statSync } from 'node:fs'
import { join } from 'node:path'
import type { Params } from '#shared/api/index.ts'
import type { ScanReport } from '#shared/api/suites.ts'
import { excerpt } from '#shared/display.ts'
import { SPLITS } from '#shared/task.ts'
import { decodeText } from '../importers/files/encoding.ts'
import type { Job } from '../jobs/job.ts'
import { resolvePath } from '../paths.ts'
import { requireSuite } from '../suites/suites.ts'
import { packetSecrets, vaultCorpus, versionsOfSplit } from './corpus.ts'
import { findOverlaps, type Secret } from './overlap.ts'

// Pieces overlap by more than any passage that matters, so that none is lost on an edge.
const PIECE_BYTES = 2 * 2 ** 20
const OVERLAP_BYTES = 64 * 2 ** 10

/** Looks for the vault's tasks in outside text, such as a crawl or a vendor's published examples. */
export function scanFolder(job: Job, { suite, path }: Params<'suites.scan'>): ScanReport {
  const { db } = job.vault
  if (suite !== undefined) requireSuite(db, suite)
  const files = filesUnder(resolvePath(path))
  const unread: string[] = []
  let done = 0
  const reporter = { progress: () => job.progress({ label: 'Scanning', done, total: files.length }) }

  function* pieces(): Generator<{ file: string; text: string }> {
    for (const file of files) {
      reporter.progress()
      try {
        for (const text of textPieces(file)) yield { file, text }
      } catch {
        unread.push(file)
      }
      done += 1
    }
  }
  function* secrets(): Generator<Secret> {
    for (const split of SPLITS) {
      for (const version of versionsOfSplit(db, split, reporter)) {
        if (suite !== undefined && version.suite !== suite) continue
        // A name or a short value in outside text is more likely chance than a leak.
        const telling = packetSecrets(db, JSON.stringify([version.suite, version.id, split]), version.packet)
        yield* telling.filter(({ kind }) => kind !== 'name' && kind !== 'expected value')
      }
    }
  }

  const { publicTexts } = vaultCorpus(db, { suite: suite ?? '' }, reporter)
  const overlaps = findOverlaps(pieces(), { secrets, publicTexts })
  const found = [...Map.groupBy(overlaps, ({ task, source }) => `${task} ${source.file}`).values()].flatMap(
    (group) => {
      const clearest = group.find(({ kind }) => kind === 'canary') ?? group[0]
      if (!clearest) return []
      const [suite, task, split] = JSON.parse(clearest.task)
      return [
        {
          suite,
          task,
          split,
          file: clearest.source.file,
          secret: clearest.kind,
          passage: excerpt(clearest.passage, 200),
        },
      ]
    },
  )
  return { files: files.length - unread.length, unread, found }
}

function filesUnder(path: string): string[] {
  if (!statSync(path).isDirectory()) return [path]
  return readdirSync(path, { recursive: true, withFileTypes: true })
    .map((entry) => join(entry.parentPath, entry.name))
    .filter(
      (file) =>
        !/[\\/]\.git[\\/]/.test(file.slice(path.length)) &&
        statSync(file, { throwIfNoEntry: false })?.isFile(),
    )
    .sort()
}

function* textPieces(file: string): Generator<string> {
  const handle = openSync(file, 'r')
  try {
    const buffer = Buffer.allocUnsafe(PIECE_BYTES + OVERLAP_BYTES)
    let utf16: string | undefined
    for (let offset = 0; ; offset += PIECE_BYTES) {
      const bytes = buffer.subarray(0, readSync(handle, buffer, 0, buffer.length, offset))
      if (offset === 0) utf16 = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)]
      if (offset === 0 && !utf16 && bytes.subarray(0, 8192).includes(0)) throw new Error('Not text')
      const isWhole = offset === 0 && bytes.length < buffer.length
      yield unescaped(
        utf16 ? new TextDecoder(utf16).decode(bytes) : isWhole ? decodeText(bytes) : bytes.toString(),
      )
      if (bytes.length < buffer.length) return
    }
  } finally {
    closeSync(handle)
  }
}

/** Leaked text is usually inside JSON or HTML, whose escapes would break its words apart. */
function unescaped(text: string): string {
  const plain = text
    .replace(/\\u([0-9a-f]{4})|&#x([0-9a-f]{1,4});/gi, (_, json, html) =>
      String.fromCharCode(Number.parseInt(json ?? html, 16)),
    )
    .replace(/&#(\d{1,4});/g, (_, code) => String.fromCharCode(Number(code)))
    .replace(/\\[nrt]|&(quot|amp|apos|lt|gt|nbsp);|<\/?(p|b|i|em|strong|code|span|br)\s*\/?>/g, ' ')
  // A task may itself hold such escapes, so the text is searched both ways.
  return plain === text ? text : `${plain}\n${text}`
}
