import { hasImportsOfFormat15 } from '#core/benchmark/imports/history.ts'
import { currentTasks, findTaskRef } from '#core/benchmark/tasks/tasks.ts'
import { fold } from '#core/benchmark/traces/fold.ts'
import type { Part } from '#core/benchmark/traces/part.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import { decompress } from '#core/storage/database/blobs.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { Rejection } from '#shared/api/imports.ts'
import type { Params } from '#shared/api/index.ts'
import { counted } from '#shared/text/display.ts'
import { contextFor } from '../context.ts'
import type { FoundFile } from '../find-files.ts'
import { detect, ROW_FORMATS } from '../registry.ts'
import { type OpenFile, walkFiles } from '../walk-files.ts'
import { compareFiles, type NewFile, type NewRow, type RowPlan } from './compare-files.ts'
import { earlierFiles, pathsImported } from './earlier-rows.ts'
import { agreesWith, isSamePath, Unclear } from './likeness.ts'
import { type Naming, namingFor } from './naming.ts'
import { type PreparedTrace, prepareIncoming } from './prepared.ts'
import { fileName } from './run-folder.ts'
/** By each file's place in the walk. */
export type RowPlans = Map<number, RowPlan & { path: string }>

/** Reads the files whose rows have no ids ahead of the import, if the suite has earlier ones to compare them with. */
export async function planRows(
  job: Job,
  found: FoundFile[],
  options: Params<'imports.run'>,
): Promise<RowPlans> {
  const { db } = job.vault
  const { suite, changedRows } = options
  const paths = pathsImported(db, suite, ROW_FORMATS)
  if (paths.length === 0) return new Map()
  let hasKnownFile = false

  const naming = namingFor(db, options)
  const hasOldParts = hasImportsOfFormat15(db, suite)
  const files = new Map<number, NewFile>()
  let visited = 0

  async function visit(file: OpenFile): Promise<void> {
    const place = visited++
    const context = contextFor(db, file, options, { warn() {}, caveat() {}, columns() {} })
    const { format, entries } = await detect(file.bytes, context)
    if (!ROW_FORMATS.includes(format)) return
    const isKnown = paths.some((path) => isSamePath(path, file.path))
    hasKnownFile ||= isKnown
    const rows: NewRow[] = []
    let index = -1
    for await (const { where, read } of entries) {
      file.tick()
      index += 1
      try {
        const incoming = prepareIncoming(await read(), { format, file: file.path, where })
        if (
          incoming.identity.kind !== 'row' ||
          (!isKnown && findTaskRef(db, suite, incoming.task.id) === undefined)
        )
          continue
        const agreesWith = hasOldParts ? agreement(db, incoming.parts[0].part) : NEVER
        rows.push({ ...comparedRow(incoming, naming, options.model), index, where, agreesWith })
      } catch (error) {
        // The import rejects it, with its place.
        if (!(error instanceof BadInput)) throw error
      }
    }
    files.set(place, { path: file.path, rows })
  }
  await walkFiles(found, { reporter: job, report: { rejected: [], skipped: [], warnings: [] }, visit })

  const rows = [...files.values()].flatMap((file) => file.rows)
  const known = new Set(rows.flatMap(({ model, digest, source }) => [model, digest, source]))
  const tasks = hasKnownFile
    ? currentTasks(db, suite).map(({ id }) => id)
    : new Set(rows.map(({ task }) => task))
  const earlier = earlierFiles(
    db,
    suite,
    ROW_FORMATS,
    tasks,
    ({ model, digest, source }) => model === null || [model, digest, source].some((each) => known.has(each)),
  )
  const plans = compareFiles([...files.values()], earlier, changedRows)
  return new Map([...files].map(([place, { path }], at) => [place, { ...(plans[at] as RowPlan), path }]))
}

const NEVER = (): boolean => false

function agreement(db: ReadDb, part: Part): NewRow['agreesWith'] {
  return (ref) =>
    agreesWith(
      JSON.parse(decompress(db.value('SELECT content FROM parts WHERE ref = ?', ref)).toString()),
      part,
    )
}

function comparedRow(
  { task, parts, variant, source }: PreparedTrace,
  naming: Naming,
  given: string | undefined,
): Omit<NewRow, 'index' | 'where' | 'agreesWith'> {
  const { model, runSeed, epoch, createdAt, modelVersion } = fold([...parts, ...naming(parts, variant)]).facts
  return {
    task: task.id,
    model,
    trial: [runSeed, epoch, createdAt, modelVersion],
    digest: parts[0].digest,
    source,
    isNamedByUser: given !== undefined && parts[0].part.facts.modelNamedBy !== 'file',
  }
}

/** One for each file about which the user must be asked. */
export function questionsOf(plans: RowPlans): Rejection[] {
  return [...plans.values()].flatMap(({ path, differs }) => {
    const [first] = differs?.rows ?? []
    if (!differs || !first) return []
    const { from, rows } = differs
    const message = `It differs from import ${from.batch} (${fileName(from.path)}) in ${counted(rows.length, 'row')}, such as ${first.task} by ${first.model ?? 'an unnamed model'}. Nothing was imported.`
    return new Unclear(message, 'replace-or-add', first.where).asRejection(path)
  })
}
