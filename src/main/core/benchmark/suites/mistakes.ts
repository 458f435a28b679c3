import type { z } from 'zod'
import { HoldfastError } from '#shared/api/result.ts'
import type { Mistake } from '#shared/api/tasks.ts'
import { isRecord } from '#shared/model/json.ts'
import type { Check, Rubric } from '#shared/model/task.ts'
import { counted } from '#shared/text/display.ts'
import { checkName } from '../scoring/score-answer.ts'
import { respelled } from './respell.ts'

/** A mistake, with the path to it inside the task or suite. */
export interface Flaw {
  path: (string | number)[]
  message: string
}

export type Validated<T> = { ok: true; value: T } | { ok: false; flaws: Flaw[] }

const KINDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a set of named fields',
  record: 'a set of named fields',
}
const MISTAKES_LISTED = 50

export function validate<Schema extends z.ZodType>(
  schema: Schema,
  written: unknown,
): Validated<z.output<Schema>> {
  // A field left empty in YAML is null, and means the same as one left out.
  let stated = isRecord(written)
    ? Object.fromEntries(Object.entries(written).filter(([, value]) => value !== null))
    : written
  let parsed = schema.safeParse(stated, { error: plainly })
  // Twice, since a check's fields are looked at only once its type is known.
  for (let round = 0; round < 2 && !parsed.success; round += 1) {
    stated = respelled(stated, parsed.error.issues)
    parsed = schema.safeParse(stated, { error: plainly })
  }
  if (parsed.success) return { ok: true, value: parsed.data }
  const flaws = parsed.error.issues.flatMap((issue): Flaw[] => {
    const path = issue.path as Flaw['path']
    if (issue.code !== 'unrecognized_keys') return [{ path, message: issue.message }]
    return issue.keys.map((key) => ({ path: [...path, key], message: 'is not a known field' }))
  })
  return { ok: false, flaws }
}

function plainly(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return 'is required'
  switch (issue.code) {
    case 'invalid_type':
      return `must be ${KINDS[issue.expected] ?? issue.expected}`
    case 'invalid_value':
      return `must be one of: ${issue.values.join(', ')}`
    case 'too_small':
      return `must be ${issue.inclusive ? 'at least' : 'above'} ${issue.minimum}`
    case 'too_big':
      return `must be at most ${issue.maximum}`
    default:
      return undefined
  }
}

/** What only the checks together, or the suite's rubric, can show. */
export function checkFlaws(checks: Check[], rubric: Rubric): Flaw[] {
  const names = checks.map(checkName)
  const components = Object.keys(rubric)
  const usesRubric = components.length > 0 && checks.some((check) => check.component !== undefined)
  return checks.flatMap(({ component }, index) => [
    ...(names.indexOf(names[index] as string) < index
      ? [{ path: ['checks', index, 'id'], message: 'is the id of an earlier check' }]
      : []),
    ...(usesRubric && !components.includes(component ?? '')
      ? [
          {
            path: ['checks', index, 'component'],
            message: `must be a component of the suite's rubric: ${components.join(', ')}`,
          },
        ]
      : []),
  ])
}

export function toMistake({ path, message }: Flaw): Mistake {
  return {
    field: path
      .map((key) => (typeof key === 'number' ? `[${key}]` : `.${key}`))
      .join('')
      .replace(/^\./, ''),
    message,
  }
}

export function refuseMistakes(mistakes: Mistake[]): void {
  if (mistakes.length === 0) return
  const listed = mistakes.slice(0, MISTAKES_LISTED)
  const lines = listed.map(({ file, line, field, message, remedy }) => ({
    message: `- ${file ? `${file}${line ? `, line ${line}` : ''}: ` : ''}${`${field} ${message}`.trim()}`,
    remedy,
  }))
  throw new HoldfastError(
    'bad-input',
    [{ message: `Nothing was changed: ${counted(mistakes.length, 'mistake')} to mend.` }, ...lines],
    listed,
  )
}
