import type { PartDraft } from '#core/benchmark/traces/part.ts'
import type { JsonObject } from '#core/lib/documents/json-document.ts'
import { asText, countOf, idOf, listOf, recordOf } from '#core/lib/documents/loose.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import { sha256 } from '#core/lib/signing/canonical.ts'
import { isRecord } from '#shared/model/json.ts'
import { counted, showCount, showRate } from '#shared/text/display.ts'
import { newHeadline } from '../headline.ts'
import {
  DID_NOT_RUN,
  hasUsualName,
  modelFromPlace,
  type RunPlace,
  resultsPlaceOf,
} from '../identity/run-folder.ts'
import {
  type FileRecord,
  type ImportContext,
  type Importer,
  type IncomingTrace,
  importedLedger,
} from '../importer.ts'
import { NOT_EVALUATED } from './report.ts'

type Verdict = 'resolved' | 'unresolved' | 'no-patch' | 'not-run' | 'not-evaluated'

// The lists of the leaderboard's results.json and of the harness's run report. A later list overrules an earlier.
const LISTS: [name: string, verdict: Verdict][] = [
  ['generated', 'unresolved'],
  ['with_logs', 'unresolved'],
  ['applied', 'unresolved'],
  ['no_apply', 'unresolved'],
  ['unresolved', 'unresolved'],
  ['unresolved_ids', 'unresolved'],
  ['no_logs', 'not-evaluated'],
  // These are mostly patches that don't apply, or whose tests never end. The harness's own faults have their own list.
  ['error_ids', 'not-run'],
  ['infra_failure_ids', 'not-evaluated'],
  ['no_generation', 'no-patch'],
  ['empty_patch_ids', 'no-patch'],
  ['resolved', 'resolved'],
  ['resolved_ids', 'resolved'],
]
const NAMES_FAILURES = ['generated', 'with_logs', 'applied', 'unresolved', 'unresolved_ids']

/** A whole run's verdicts: lists of ids, a list of instances, or an object of booleans keyed by id. */
export const swebenchResults: Importer = {
  format: 'swebench-results',
  async open(file, context) {
    if (file.kind !== 'object') return null
    const run = resultsPlaceOf(context.path, file.has('resolved_ids'))
    const first = await file.get(file.keys[0] ?? '')
    const resolved = (await file.get('resolved_ids')) ?? (await file.get('resolved'))
    // A list of tickets may have "resolved" too, but its ids aren't numbered as instances are.
    const isOfRun =
      LISTS.some(([name]) => name !== 'resolved' && file.has(name)) ||
      listOf(resolved).every((id) => /\d|__/.test(asText(id)))
    if (Array.isArray(resolved)) return isOfRun ? fromLists(file, run, context) : null
    const instances = listOf(await file.get('instances'))
    let whole: Promise<string> | undefined
    // Two runs share most of their verdicts, so a verdict is known by its whole file.
    const record = (): Promise<string> => (whole ??= digestOf(file))
    if (instances.some((each) => isRecord(each) && 'resolved' in each)) {
      return instances.map(recordOf).map((each, index) => ({
        where: `instance ${index + 1}`,
        read: async () => incoming(idOf(each.instance_id), verdictOf(each.resolved), run, await record()),
      }))
    }
    if ((typeof first !== 'boolean' && first !== null) || !(await isMostlyVerdicts(file))) return null
    // A settings file is an object of booleans too, but its keys aren't numbered as instances are.
    if (!hasUsualName(context.path) && !file.keys.some((key) => /\d|__/.test(key))) return null
    return file.keys.map((id) => ({
      where: `"${id}" (${file.lineOf(id)})`,
      read: async () => incoming(id, verdictOf(await file.get(id)), run, await record()),
    }))
  },
}

async function digestOf(file: JsonObject): Promise<string> {
  return sha256(JSON.stringify([file.keys, await Array.fromAsync(file.keys, file.get)]))
}

async function isMostlyVerdicts(file: JsonObject): Promise<boolean> {
  const values = await Array.fromAsync(file.keys.slice(0, 20), file.get)
  return values.filter((value) => typeof value === 'boolean').length * 2 >= values.length
}

async function* fromLists(
  file: JsonObject,
  run: RunPlace,
  context: ImportContext,
): AsyncGenerator<FileRecord> {
  const verdicts = new Map<string | null, Verdict>()
  if (!NAMES_FAILURES.some(file.has)) {
    const attempted = context.tasksOfRun()
    for (const id of attempted) verdicts.set(id, 'unresolved')
    if (attempted.length === 0) {
      context.caveat(
        `The results of ${run.model || 'one run'} list the instances that were resolved but not those that failed, ` +
          "so its score is too high. Import them again together with that run's predictions or trajectories.",
      )
    }
  }
  for (const [name, verdict] of LISTS)
    for (const id of listOf(await file.get(name))) verdicts.set(idOf(id), verdict)
  const unattempted = listOf(await file.get('incomplete_ids')).length
  if (unattempted > 0) {
    const listed = verdicts.size + unattempted
    const resolved = [...verdicts.values()].filter((verdict) => verdict === 'resolved').length
    context.caveat(
      `The results of ${run.model || 'one run'} list ${counted(listed, 'instance')}, and the run did not attempt ${showCount(unattempted)} of them. ` +
        `Over all of them, the harness's own rate is ${showRate((100 * resolved) / listed)}.`,
    )
  }
  const record = await digestOf(file)
  const headline = newHeadline()
  for (const [id, verdict] of verdicts) {
    if (id !== null) headline.count(incoming(id, verdict, run, record))
    yield { where: `"${id}"`, read: () => incoming(id, verdict, run, record) }
  }

  const [resolved, total] = await Promise.all(
    ['resolved_instances', 'total_instances'].map(async (key) => countOf(await file.get(key))),
  )
  const unlisted = (total ?? 0) - verdicts.size
  const difference =
    typeof resolved === 'number' &&
    total &&
    headline.differenceFrom(
      (100 * resolved) / total,
      `SWE-bench's own rate, ${showCount(resolved)} of ${showCount(total)},`,
      [unlisted > 0 && `Its total includes ${counted(unlisted, 'instance')} that the run did not attempt.`],
    )
  if (difference) context.warn(difference)
}

function verdictOf(value: unknown): Verdict | null {
  if (value === null || value === undefined) return null
  if (typeof value !== 'boolean') throw new BadInput('The verdict must be true or false.')
  return value ? 'resolved' : 'unresolved'
}

function incoming(id: string | null, verdict: Verdict | null, run: RunPlace, record: string): IncomingTrace {
  if (id === null) throw new BadInput('The instance has no id.')
  const part: PartDraft = { slot: 'verdict', facts: { ...modelFromPlace(run), source: 'SWE-bench' } }
  if (verdict === 'not-evaluated') {
    Object.assign(part.facts, NOT_EVALUATED)
  } else if (verdict !== null) {
    const resolved = verdict === 'resolved'
    const evidence = {
      resolved: 'The SWE-bench results say resolved.',
      unresolved: 'The SWE-bench results say not resolved.',
      'no-patch': 'The SWE-bench results say that there was no patch.',
      'not-run': DID_NOT_RUN,
    }[verdict]
    part.ledger = importedLedger('resolved', resolved ? 100 : 0, evidence, resolved)
  }
  return { task: { id }, identity: { kind: 'run', record }, parts: [part] }
}
