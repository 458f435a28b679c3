import { closeSync, openSync, readdirSync, readSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { encodingOf, guessText, looksBinary } from '#core/lib/documents/encoding.ts'
import { resolvePath } from '#core/lib/files/paths.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { Params } from '#shared/api/index.ts'
import type { ScanReport } from '#shared/api/suites.ts'
import { SPLITS } from '#shared/model/task.ts'
import { excerpt } from '#shared/text/display.ts'
import { requireSuite } from '../tasks/suites.ts'
import { packetSecrets, vaultCorpus, versionsOfSplit } from './corpus.ts'
import { findOverlaps, type Secret } from './overlap.ts'

// Pieces overlap by more than any passage that matters, so that none is lost on an edge.
const PIECE_BYTES = 2 * 2 ** 20
const OVERLAP_BYTES = 64 * 2 ** 10

/** Looks for the vault's tasks in outside text, such as a crawl or a vendor's published examples. */
export function scanFolder(job: Job, { suite, path }: Params<'suites.scan'>): ScanReport {
  const { db } = job.vault
  if (suite !== undefined) requireSuite(db, suite)
  const root = resolvePath(path)
  const unread: string[] = []
  const files = statSync(root).isDirectory() ? filesUnder(root, unread).sort() : [root]
  const unopened = unread.length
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
  return { files: files.length - (unread.length - unopened), unread, found }
}

/** One folder or link that can't be opened goes into `unread`, and doesn't end the scan. */
function filesUnder(folder: string, unread: string[]): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name)
    try {
      if (entry.isDirectory()) return entry.name === '.git' ? [] : filesUnder(path, unread)
      if (statSync(path).isFile()) return [path]
    } catch {
      // Listed below, like a link to a folder, which could lead in a circle.
    }
    unread.push(path)
    return []
  })
}

function* textPieces(file: string): Generator<string> {
  const handle = openSync(file, 'r')
  try {
    const buffer = Buffer.allocUnsafe(PIECE_BYTES + OVERLAP_BYTES)
    let encoding: string | undefined
    for (let offset = 0; ; offset += PIECE_BYTES) {
      const bytes = buffer.subarray(0, readSync(handle, buffer, 0, buffer.length, offset))
      encoding ??= encodingOf(bytes)
      const text = guessText(bytes, encoding)
      if (offset === 0 && looksBinary(text)) throw new Error('Not text')
      yield text
      if (bytes.length < buffer.length) return
    }
  } finally {
    closeSync(handle)
  }
}
