import type { PartDraft } from '#core/benchmark/traces/part.ts'
import type { RunFolder } from '#core/benchmark/traces/store.ts'
import type { JsonObject } from '#core/lib/documents/json-document.ts'
import { idOf, listOf, recordOf } from '#core/lib/documents/loose.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import { isRecord } from '#shared/model/json.ts'
import { counted, showCount, showRate } from '#shared/text/display.ts'
import {
  type FileRecord,
  type ImportContext,
  type Importer,
  type IncomingTrace,
  importedLedger,
} from '../importer.ts'
import { fileName, harnessRunOf, modelFromFolder, runFolderOf } from './run-folder.ts'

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
const USUAL_NAME = /^(eval_)?(results?|report)(_summary)?( ?\(\d+\))?\.json$/i

/** A whole run's verdicts: lists of ids, a list of instances, or an object of booleans keyed by id. */
export const swebenchResults: Importer = {
  format: 'swebench-results',
  async open(file, context) {
    if (file.kind !== 'object') return null
    const run = (file.has('resolved_ids') ? harnessRunOf(context.path) : null) ?? runOf(context.path)
    const first = await file.get(file.keys[0] ?? '')
    if (Array.isArray((await file.get('resolved_ids')) ?? (await file.get('resolved'))))
      return fromLists(file, run, context)
    const instances = listOf(await file.get('instances'))
    if (instances.some((each) => isRecord(each) && 'resolved' in each)) {
      return instances.map(recordOf).map((each, index) => ({
        where: `instance ${index + 1}`,
        read: () => incoming(idOf(each.instance_id), verdictOf(each.resolved), run),
      }))
    }
    if ((typeof first !== 'boolean' && first !== null) || !(await isMostlyVerdicts(file))) return null
    // A settings file is an object of booleans too, but its keys aren't numbered as instances are.
    if (!USUAL_NAME.test(fileName(context.path)) && !file.keys.some((key) => /\d|__/.test(key))) return null
    return file.keys.map((id) => ({
      where: `"${id}" (${file.lineOf(id)})`,
      read: async () => incoming(id, verdictOf(await file.get(id)), run),
    }))
  },
}

async function isMostlyVerdicts(file: JsonObject): Promise<boolean> {
  const values = await Array.fromAsync(file.keys.slice(0, 20), file.get)
  return values.filter((value) => typeof value === 'boolean').length * 2 >= values.length
}

/** A file with a name of its own is a run by itself. */
function runOf(path: string): RunFolder {
  const name = fileName(path)
  return USUAL_NAME.test(name) ? runFolderOf(path) : { name: name.replace(/\.json$/i, ''), path }
}

async function* fromLists(
  file: JsonObject,
  run: RunFolder,
  context: ImportContext,
): AsyncGenerator<FileRecord> {
  const verdicts = new Map<string | null, Verdict>()
  if (!NAMES_FAILURES.some(file.has)) {
    const attempted = context.tasksOfRun(run)
    for (const id of attempted) verdicts.set(id, 'unresolved')
    if (attempted.length === 0) {
      context.caveat(
        `The results of ${run.name || 'one run'} list the instances that were resolved but not those that failed, ` +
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
      `The results of ${run.name || 'one run'} list ${counted(listed, 'instance')}, and the run did not attempt ${showCount(unattempted)} of them. ` +
        `Over all of them, the harness's own rate is ${showRate((100 * resolved) / listed)}.`,
    )
  }
  for (const [id, verdict] of verdicts) yield { where: `"${id}"`, read: () => incoming(id, verdict, run) }
}

function verdictOf(value: unknown): Verdict | null {
  if (value === null || value === undefined) return null
  if (typeof value !== 'boolean') throw new BadInput('The verdict must be true or false.')
  return value ? 'resolved' : 'unresolved'
}

function incoming(id: string | null, verdict: Verdict | null, run: RunFolder): IncomingTrace {
  if (id === null) throw new BadInput('The instance has no id.')
  const part: PartDraft = { slot: 'verdict', facts: { ...modelFromFolder(run), source: 'SWE-bench' } }
  if (verdict === 'not-evaluated') {
    Object.assign(part.facts, { status: 'error', statusDetail: 'The evaluation did not produce a result' })
  } else if (verdict !== null) {
    const resolved = verdict === 'resolved'
    const evidence = {
      resolved: 'resolved',
      unresolved: 'not resolved',
      'no-patch': 'that there was no patch',
      'not-run': 'that the patch did not apply, or that its tests did not finish',
    }[verdict]
    part.ledger = importedLedger(
      'resolved',
      resolved ? 100 : 0,
      `The SWE-bench results say ${evidence}.`,
      resolved,
    )
  }
  return { task: { id }, identity: { kind: 'run', run }, parts: [part] }
}
