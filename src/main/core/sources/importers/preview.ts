import { modelsOf } from '#core/benchmark/traces/counts.ts'
import { fold, type SlottedPart } from '#core/benchmark/traces/fold.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import { headerKey } from '#core/lib/tables/row.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { ImportPreview } from '#shared/api/imports.ts'
import type { Params } from '#shared/api/index.ts'
import { countOf } from '#shared/model/counting.ts'
import { RESULT_COLUMNS } from '#shared/model/results-table.ts'
import { resultOf } from '#shared/model/trace.ts'
import { contextFor } from './context.ts'
import { findFiles } from './find-files.ts'
import { Unclear } from './identity/likeness.ts'
import { refuseUnnamed } from './identity/match-run.ts'
import { bareName, type Naming, namingFor } from './identity/naming.ts'
import { prepareIncoming } from './identity/prepared.ts'
import { placeOfRecord } from './identity/run-folder.ts'
import { warnOfNaming } from './import-file.ts'
import { warningsOf } from './importer.ts'
import { detect } from './registry.ts'
import { type OpenFile, walkFiles } from './walk-files.ts'

interface Seen {
  task: string
  variant: string | undefined
  parts: SlottedPart[]
}

const MOST = { records: 5000, bytes: 64 * 2 ** 20 }
const FIRST_SHOWN = 5
const KNOWN_COLUMNS = new Set(RESULT_COLUMNS.map(headerKey))

/** Reads the start of an import as the import would, and stores nothing. */
export async function previewImport(job: Job, options: Params<'imports.preview'>): Promise<ImportPreview> {
  const { db } = job.vault
  const { files, skipped, rejected } = findFiles(job, options)
  const report = { skipped, rejected, warnings: [] as ImportPreview['warnings'] }
  const formats = new Map<string, number>()
  const headers = new Set<string>()
  const guessedColumns: ImportPreview['guessedColumns'] = {}
  const seen = new Map<string, Seen>()
  const read = { records: 0, bytes: 0, partial: false }
  const isOver = (): boolean => {
    read.partial = read.records >= MOST.records || read.bytes >= MOST.bytes
    return read.partial
  }

  async function visit(file: OpenFile): Promise<void> {
    const { warn, listed } = warningsOf(file.path)
    const context = contextFor(db, file, options, {
      warn,
      caveat: warn,
      columns(names, guessed) {
        for (const name of names) headers.add(name)
        Object.assign(guessedColumns, guessed)
      },
    })
    const { format, entries } = await detect(file.bytes, context)
    for await (const { where, read: arrive } of entries) {
      file.tick()
      if (isOver()) break
      read.records += 1
      try {
        const incoming = prepareIncoming(await arrive(), { format, file: file.path, where })
        const { task, identity, variant, parts } = incoming
        if (identity.kind === 'run' && !placeOfRecord(incoming.origin, task.id).folder)
          refuseUnnamed(incoming, options.model)
        warnOfNaming(incoming, { model: options.model, warn })
        read.bytes += parts
          .flatMap((part) => [part.content, ...part.steps])
          .reduce((size, body) => size + body.length, 0)
        // The files of a run are about one attempt at each task.
        const key =
          identity.kind === 'run'
            ? JSON.stringify([placeOfRecord(incoming.origin, task.id).folder, task.id])
            : String(read.records)
        seen.set(key, {
          task: task.id,
          variant,
          parts: [...(seen.get(key)?.parts ?? []), ...parts.map(({ slot, part }) => ({ slot, part }))],
        })
      } catch (error) {
        if (!(error instanceof BadInput) || error instanceof Unclear) throw error
        rejected.push(error.asRejection(file.path, where))
      }
    }
    formats.set(format, (formats.get(format) ?? 0) + 1)
    report.warnings.push(...listed())
  }

  await walkFiles(files, { reporter: job, report, visit, isOver })
  return {
    ...report,
    ...describe([...seen.values()], namingFor(db, options), modelsOf(db, options.suite)),
    formats: [...formats].map(([format, count]) => ({ format, files: count })),
    unknownColumns: [...headers].filter((header) => !KNOWN_COLUMNS.has(headerKey(header))),
    guessedColumns,
    partial: read.partial,
  }
}

function describe(
  seen: Seen[],
  naming: Naming,
  inSuite: string[],
): Pick<ImportPreview, 'traces' | 'tasks' | 'results' | 'first' | 'models'> {
  const results = { passed: 0, 'not-passed': 0, unscored: 0, error: 0 }
  const counts = new Map<string, number>()
  const rows = seen.map(({ task, variant, parts }) => {
    const asWritten = fold(parts).facts.model
    const { facts, holder, ...tally } = fold([...parts, ...naming(parts, variant)])
    const { score, passed } = countOf({ ...tally, status: facts.status, pending: tally.scoreRange !== null })
    const result = resultOf({ status: facts.status, passed })
    results[result] += 1
    if (asWritten !== null) counts.set(asWritten, (counts.get(asWritten) ?? 0) + 1)
    return { task, model: facts.model, result, score, steps: holder('steps')?.part.steps?.count ?? 0 }
  })
  const names = [...new Set([...inSuite, ...counts.keys()])]
  const likeOf = (name: string): string | null => {
    const first = names.find((other) => bareName(other) === bareName(name))
    return first === undefined || first.toLowerCase() === name.toLowerCase() ? null : first
  }
  return {
    traces: rows.length,
    tasks: new Set(rows.map(({ task }) => task)).size,
    results,
    first: rows.slice(0, FIRST_SHOWN),
    models: [...counts].slice(0, 200).map(([name, traces]) => ({ model: name, traces, like: likeOf(name) })),
  }
}
