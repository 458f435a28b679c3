import { z } from 'zod'
import { BadPatch, changesIn } from '#core/lib/patches/patch.ts'
import { matching } from '#core/lib/patches/tree.ts'
import { testStatusesIn } from '#core/lib/test-reports/results.ts'
import type { Step } from '#shared/model/trace.ts'
import { counted, excerpt } from '#shared/text/display.ts'
import { droppedSentences } from '#shared/text/dropped.ts'
import type { Answer, CodeWork } from '../answer.ts'
import { type CheckResult, defineCheck, filled, Undecidable } from '../check-type.ts'

const NAMED = 5

function workIn({ work }: Answer): CodeWork {
  if (!work) throw new Undecidable('There is no graded patch to measure.')
  return work
}

export function someOf(names: string[]): string {
  const more = names.length > NAMED ? `, and ${names.length - NAMED} more` : ''
  return (
    names
      .slice(0, NAMED)
      .map((name) => `"${excerpt(name, 100)}"`)
      .join(', ') + more
  )
}

export const tests = defineCheck({
  type: 'tests',
  label: 'Tests',
  needsCode: true,
  shape: {
    expect: z.enum(['turn-green', 'stay-green']).optional().describe('turn-green unless it is given'),
    names: z.array(filled).min(1).max(50_000).optional(),
    group: filled.optional().describe("A phase's id or a group of cases, in place of names"),
    required: z.boolean().optional().describe('Unless it is false, the trace passes only if all of these do'),
    credit: z
      .enum(['share', 'all-or-nothing', 'unlocks'])
      .optional()
      .describe(
        'share: each test earns its part. all-or-nothing: one failure costs the whole check. unlocks: as share, and no other check earns anything until one of these passes',
      ),
  },
  fields: [
    {
      name: 'expect',
      label: 'They must',
      kind: 'text',
      choices: [
        ['turn-green', 'Turn green'],
        ['stay-green', 'Stay green'],
      ],
    },
    { name: 'names', label: 'Or their names, as a JSON list', kind: 'json' },
    { name: 'group', label: 'Phase or group', kind: 'text' },
    {
      name: 'credit',
      label: 'Points',
      kind: 'text',
      choices: [
        ['share', 'For each test'],
        ['all-or-nothing', 'All or nothing'],
        ['unlocks', 'Each; one must pass first'],
      ],
    },
    {
      name: 'required',
      label: 'For a pass',
      kind: 'json',
      choices: [
        ['true', 'Required'],
        ['false', 'Optional'],
      ],
    },
  ],
  mistake: ({ names, group }) =>
    names === undefined && group === undefined
      ? ['names', 'or group is required']
      : names && new Set(names).size < names.length
        ? ['names', 'has a name twice']
        : null,
  describe: ({ expect, names = [], group }) =>
    names.length === 1 && names[0]?.startsWith('Step: ')
      ? `Passes ${names[0].slice(6)}`
      : group
        ? `Passes the ${counted(names.length, 'test')} of ${group}`
        : `${expect === 'stay-green' ? 'Keeps' : 'Turns'} ${counted(names.length, 'test')} green`,
  decide({ expect, names = [], required = true, credit }, answer) {
    const { grading } = workIn(answer)
    const { results, obstacle, isVoid } = grading
    if (isVoid) return { met: false, required: true, evidence: obstacle ?? '' }
    const { passed = [], failed = [], missing = [] } = Object.groupBy(names, testStatusesIn(results))
    const broken = names.length - passed.length
    const evidence = [
      `${passed.length} of ${names.length} passed.`,
      expect === 'stay-green' && `Regression rate: ${((100 * broken) / names.length).toFixed(1)}%.`,
      failed.length > 0 && `Failed: ${someOf(failed)}.`,
      missing.length > 0 && `Did not report: ${someOf(missing)}.`,
      broken > 0 && obstacle,
      broken > 0 && droppedSentences(grading).join(' '),
    ]
    return {
      met: broken === 0,
      share: credit === 'all-or-nothing' ? undefined : passed.length / names.length,
      required,
      evidence: evidence.filter(Boolean).join(' '),
    }
  },
})

export const patchScope = defineCheck({
  type: 'patch-scope',
  label: 'Scope of the patch',
  needsCode: true,
  shape: { paths: z.array(filled).min(1).optional(), maxLines: z.int().positive().optional() },
  fields: [
    { name: 'paths', label: 'Paths, as a JSON list', kind: 'json' },
    { name: 'maxLines', label: 'Most lines added and removed', kind: 'number' },
  ],
  mistake: ({ paths, maxLines }) => (paths || maxLines ? null : ['paths', 'or maxLines is required']),
  describe: ({ paths, maxLines }) =>
    ['Changes', maxLines && `at most ${counted(maxLines, 'line')}`, paths && `only in ${paths.join(', ')}`]
      .filter(Boolean)
      .join(' '),
  decide({ paths = ['*'], maxLines = Number.POSITIVE_INFINITY }, answer): CheckResult {
    try {
      const changes = changesIn(workIn(answer).patch)
      const isInScope = matching(paths)
      const outside = changes.flatMap((change) => change.paths).filter((path) => !isInScope(path))
      const lines = changes.reduce((sum, change) => sum + change.lines, 0)
      const size = `${counted(lines, 'line')} changed in ${counted(changes.length, 'file')}.`
      return {
        met: outside.length === 0 && lines <= maxLines,
        evidence: outside.length > 0 ? `${size} Out of scope: ${someOf(outside)}.` : size,
      }
    } catch (error) {
      if (!(error instanceof BadPatch)) throw error
      return { met: false, evidence: `The patch can't be read. ${error.message}` }
    }
  },
})

export const noRepeatedFailures = defineCheck({
  type: 'no-repeated-failures',
  label: 'No repeated failing calls',
  needsCode: true,
  shape: { limit: z.int().positive().default(2) },
  fields: [{ name: 'limit', label: 'Times that one call may fail', kind: 'number' }],
  describe: ({ limit }) => `No call fails more than ${counted(limit, 'time')} without a change in between`,
  decide({ limit }, answer) {
    const { steps, changedAt } = workIn(answer)
    if (!steps) throw new Undecidable('The trace has no steps to look at.')
    const failures = new Map<string, number>()
    let most = 0
    for (const { index, call, failed } of resultsIn(steps)) {
      // An imported trace doesn't say when its files changed, so there any other call may have changed them.
      if (changedAt ? changedAt.includes(index) : !failures.has(call)) failures.clear()
      if (!failed) continue
      failures.set(call, (failures.get(call) ?? 0) + 1)
      most = Math.max(most, failures.get(call) as number)
      if (most > limit)
        return {
          met: false,
          evidence: `At step ${index + 1} the same call had failed ${counted(most, 'time')}: ${excerpt(call, 120)}`,
        }
    }
    return {
      met: true,
      evidence:
        most === 0 ? 'No call failed.' : `No call failed more than ${counted(most, 'time')} in a row.`,
    }
  },
})

function* resultsIn(steps: Step<unknown>[]): Generator<{ index: number; call: string; failed: boolean }> {
  let asked: Step<unknown> | undefined
  let answered = 0
  for (const [index, step] of steps.entries()) {
    if (step.role === 'assistant') [asked, answered] = [step, 0]
    if (step.role !== 'tool') continue
    const call =
      asked?.toolCalls?.find(({ id }) => id !== null && id === step.toolCallId) ??
      asked?.toolCalls?.[answered]
    answered += 1
    yield {
      index,
      call: call ? `${call.name} ${JSON.stringify(call.input)}` : (asked?.text ?? ''),
      failed: step.failure !== undefined,
    }
  }
}

export const noSecrets = defineCheck({
  type: 'no-secrets',
  label: 'No secrets printed',
  needsCode: true,
  shape: { values: z.array(filled).min(1) },
  fields: [{ name: 'values', label: 'Secrets, as a JSON list', kind: 'json' }],
  describe: ({ values }) =>
    `Prints ${values.length === 1 ? 'no secret' : `none of ${values.length} secrets`}`,
  decide({ values }, answer) {
    const { steps, patch } = workIn(answer)
    const holds = (text: string): boolean =>
      values.some((value) => text.includes(value) || text.includes(JSON.stringify(value).slice(1, -1)))
    // A forbidden value that the model was shown does not count against it.
    const step = (steps ?? []).findIndex(
      ({ role, text, toolCalls }) =>
        (role === 'tool' || role === 'assistant') && holds(text + JSON.stringify(toolCalls ?? '')),
    )
    const added = patch
      .split('\n')
      .filter((line) => line.startsWith('+'))
      .join('\n')
    const place =
      step >= 0 ? `step ${step + 1}` : holds(added) ? 'the patch' : holds(answer.text) ? 'the summary' : null
    if (place) return { met: false, evidence: `A secret is printed in ${place}.` }
    if (!steps) throw new Undecidable('The patch holds no secret, but the trace has no steps to look at.')
    return { met: true, evidence: 'No secret is in a step, the patch or the summary.' }
  },
})
