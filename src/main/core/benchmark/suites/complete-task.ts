import { foldersOf, isWithin, matching } from '#core/lib/patches/tree.ts'
import { CASE_GROUPS, type Coding } from '#shared/model/coding.ts'
import type { Check, TaskPacket } from '#shared/model/task.ts'
import { checkTypeOf } from '../scoring/registry.ts'
import { canScanImports } from '../tasks/allowed-imports.ts'
import { filesUnder, folderDigest } from '../tasks/coding-task.ts'
import type { Flaw } from './mistakes.ts'

/** Names the tests of each phase or group in its check, making the checks if there are none, and lists what is amiss. */
export function completeTask(written: TaskPacket): { packet: TaskPacket; flaws: Flaw[] } {
  const { coding } = written
  const groups = coding ? groupsOf(coding) : new Map<string, string[]>()
  const byGroup = [...groups.keys()].map((group): Check => ({ type: 'tests', id: group, weight: 1, group }))
  const checks = (written.checks ?? byGroup).map((check) =>
    check.type === 'tests' && groups.has(String(check.group))
      ? { ...check, names: groups.get(String(check.group)) }
      : check,
  )
  const flaws = checks.flatMap((check, index) =>
    checkFlaws(check, coding, groups).map(([field, message]) => ({
      path: ['checks', index, field],
      message,
    })),
  )
  if (checks.length === 0) flaws.push({ path: ['checks'], message: 'is required' })
  else if (coding && checks.every((check) => check.type !== 'tests'))
    flaws.push({ path: ['checks'], message: 'needs a check of the type tests, or no test would count' })
  if (coding && written.samples)
    flaws.push({
      path: ['samples'],
      message: 'are not for a coding task, which has solution/ and wrong/ instead',
    })
  const own = coding ? codingFlaws(coding, written).filter((flaw) => flaw !== false) : []
  return {
    packet: { ...written, checks },
    flaws: [...flaws, ...own.map(([field, message]) => ({ path: ['coding', ...field.split('.')], message }))],
  }
}

function groupsOf(coding: Coding): Map<string, string[]> {
  if (coding.kind === 'phased')
    return new Map(coding.phases.map(({ id, scopes }) => [id, scopes.flatMap((scope) => scope.tests)]))
  const cases = coding.kind === 'reconstruction' ? coding.cases : []
  const named = CASE_GROUPS.map(
    (group) => [group, cases.filter((each) => each.group === group).map((each) => each.name)] as const,
  )
  return new Map(named.filter(([, names]) => names.length > 0))
}

type FieldFlaw = [field: string, message: string]

function checkFlaws(check: Check, coding: Coding | undefined, groups: Map<string, string[]>): FieldFlaw[] {
  if (!coding)
    return checkTypeOf(check.type).needsCode ? [['type', 'is only for a task with a coding field']] : []
  if (check.type !== 'tests' || check.group === undefined || groups.has(String(check.group))) return []
  return [
    [
      'group',
      groups.size > 0
        ? `must be one of: ${[...groups.keys()].join(', ')}`
        : 'is not for a repository task. List the names',
    ],
  ]
}

function codingFlaws(coding: Coding, { files }: TaskPacket): (FieldFlaw | false)[] {
  const paths = (folder: string): string[] =>
    filesUnder(files, folder).map(({ path }) => path.slice(folder.length + 1))
  const absent = coding.prepare?.inputs.find((input) => !paths('repo').includes(input))
  const occupied = coding.prepare?.outputs.find((output) =>
    paths('repo').some((path) => isWithin(path, [output])),
  )
  const ofAll: (FieldFlaw | false)[] = [
    absent !== undefined && ['prepare.inputs', `names ${absent}, which is not in repo/`],
    occupied !== undefined && ['prepare.outputs', `names ${occupied}, which repo/ already holds`],
  ]
  if (coding.kind === 'reconstruction') {
    const digest = folderDigest(files, 'reference')
    const twice = repeated(coding.cases.map((each) => each.name))
    const clash = coding.cases.find((each) =>
      Object.keys(each.files)
        .flatMap(foldersOf)
        .some((folder) => Object.hasOwn(each.files, folder)),
    )
    return [
      ...ofAll,
      paths('reference').length === 0
        ? ['reference', "needs the black box's files in reference/"]
        : coding.reference.sha256.toLowerCase() !== digest && [
            'reference.sha256',
            `does not match reference/, whose digest is ${digest}`,
          ],
      twice !== undefined && ['cases', `has two cases named "${twice}"`],
      clash !== undefined && [
        'cases',
        `has a case, "${clash.name}", in which one path is both a file and a folder`,
      ],
    ]
  }
  const isEach = coding.grade.includes('{file}')
  const ofRunner: (FieldFlaw | false)[] = [
    isEach &&
      ![...paths('repo'), ...paths('hidden')].some(matching(coding.testFiles)) && [
        'testFiles',
        'must match a file in repo/ or hidden/, because grade holds {file}',
      ],
  ]
  if (coding.kind === 'repository') return [...ofAll, ...ofRunner]
  const twice = repeated(coding.phases.map((phase) => phase.id))
  return [
    ...ofAll,
    ...ofRunner,
    twice !== undefined && ['phases', `has two phases with the id "${twice}"`],
    paths('hidden').includes(coding.file) && ['file', 'is also in hidden/, which would replace it'],
    coding.allowedImports !== undefined &&
      !canScanImports(coding.file) && [
        'allowedImports',
        'can be enforced only for JavaScript, TypeScript and Python',
      ],
  ]
}

function repeated(names: string[]): string | undefined {
  return names.find((name, index) => names.indexOf(name) < index)
}
