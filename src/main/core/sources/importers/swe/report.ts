import { guessText } from '#core/lib/documents/encoding.ts'
import { asText, listOf, recordOf } from '#core/lib/documents/loose.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import { isRecord } from '#shared/model/json.ts'
import type { TestGroup } from '#shared/model/trace.ts'
import { modelFromPlace, pathSegments, runPlaceOf } from '../identity/run-folder.ts'
import { type ImportContext, type Importer, type IncomingTrace, importedLedger } from '../importer.ts'

const GROUP_NAMES = new Map([
  ['FAIL_TO_PASS', 'Must turn green'],
  ['PASS_TO_PASS', 'Must stay green'],
])

export const NOT_EVALUATED = {
  status: 'error',
  statusDetail: 'The evaluation did not produce a result',
} as const
const REPORT_FIELDS = ['tests_status', 'patch_exists', 'patch_is_None', 'patch_successfully_applied']

/** One instance's `report.json`: flat, or wrapped in its instance id. */
export const swebenchReport: Importer = {
  format: 'swebench-report',
  claims: (place) => place.name === 'patch.diff' && place.near('report.json').exists,
  async open(file, context) {
    if (file.kind !== 'object') return null
    if (
      file.has('resolved') &&
      (REPORT_FIELDS.some(file.has) || typeof (await file.get('resolved')) === 'boolean')
    ) {
      const report = Object.fromEntries(
        await Array.fromAsync(file.keys, async (key) => [key, await file.get(key)]),
      )
      return [
        { where: 'whole file', read: () => incoming(instanceFromFolder(context.path), report, context) },
      ]
    }
    const first = await file.get(file.keys[0] ?? '')
    if (
      !isRecord(first) ||
      !(
        typeof first.resolved === 'boolean' ||
        ('resolved' in first && REPORT_FIELDS.some((field) => field in first))
      )
    )
      return null
    return file.keys.map((id) => ({
      where: file.lineOf(id),
      read: async () => incoming(id, recordOf(await file.get(id)), context),
    }))
  },
}

function instanceFromFolder(path: string): string {
  const id = pathSegments(path).at(-2)
  if (!id)
    throw new BadInput("Only this report's folder names its instance. Import the folder, not the file alone.")
  return id
}

async function incoming(
  id: string,
  report: Record<string, unknown>,
  { path, place }: ImportContext,
): Promise<IncomingTrace> {
  const { resolved } = report
  if (typeof resolved !== 'boolean') throw new BadInput('"resolved" must be true or false.')
  // The harness keeps the patch that it tested beside the report, which tells whose attempt it judged.
  const tested = place.near('patch.diff')
  const patch = tested.exists && pathSegments(path).at(-2) === id ? guessText(await tested.read()) : null
  const facts = {
    ...modelFromPlace(runPlaceOf(path, id)),
    source: 'SWE-bench',
    ...(report.infra_failure === true && !resolved && NOT_EVALUATED),
  }
  const tests = testGroups(report.tests_status)
  const evidence = [
    resolved ? 'The SWE-bench report says resolved.' : 'The SWE-bench report says not resolved.',
    report.patch_exists === false
      ? 'There was no patch.'
      : report.patch_successfully_applied === false && 'The patch did not apply.',
    ...tests.map(
      ({ name, passed, failed }) => `${name}: ${passed.length} of ${passed.length + failed.length} passed.`,
    ),
  ]
  const ledger = importedLedger('resolved', resolved ? 100 : 0, evidence.filter(Boolean).join('\n'), resolved)
  return {
    task: { id },
    identity: { kind: 'run', record: [report, patch] },
    parts: [{ slot: 'report', facts, patch, tests, ledger }],
  }
}

function testGroups(status: unknown): TestGroup[] {
  return Object.entries(recordOf(status))
    .map(([key, group]) => ({
      name: GROUP_NAMES.get(key) ?? key,
      passed: listOf(recordOf(group).success).map(asText),
      failed: listOf(recordOf(group).failure).map(asText),
    }))
    .filter((group) => group.passed.length + group.failed.length > 0)
}
