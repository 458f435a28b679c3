import { z } from 'zod'
import { isRecord } from '#shared/model/json.ts'
import { defineCheck, hasWords, quoted } from '../check-type.ts'
import { decideAt, PATH_FIELD, path, subjectOf } from './json-path.ts'

export const jsonEquals = defineCheck({
  type: 'json-equals',
  label: 'JSON value equals',
  shape: { path, value: z.json() },
  fields: [PATH_FIELD, { name: 'value', label: 'Value', kind: 'json' }],
  describe: (check) => `${subjectOf(check.path)} is ${quoted(check.value)}`,
  decide: (check, answer) => decideAt(answer, check.path, (value) => isSame(check.value, value)),
  nearlyMet({ path: at, value }, answer) {
    const found = answer.at(at)
    return (
      typeof value !== 'object' &&
      hasWords(found.kind === 'found' ? JSON.stringify(found.value) : answer.text, String(value))
    )
  },
})

/** The order of an object's members doesn't matter, and 5 is not "5". */
function isSame(expected: unknown, actual: unknown): boolean {
  if (Array.isArray(expected)) {
    return (
      Array.isArray(actual) &&
      actual.length === expected.length &&
      expected.every((each, index) => isSame(each, actual[index]))
    )
  }
  if (!isRecord(expected) || !isRecord(actual)) return expected === actual
  const keys = Object.keys(expected)
  return (
    keys.length === Object.keys(actual).length &&
    keys.every((key) => Object.hasOwn(actual, key) && isSame(expected[key], actual[key]))
  )
}
