import type { CheckType } from './check-type.ts'
import { choice } from './checks/choice.ts'
import { noRepeatedFailures, noSecrets, patchScope, tests } from './checks/code.ts'
import { jsonEquals } from './checks/json-equals.ts'
import { jsonSchema } from './checks/json-schema.ts'
import { number } from './checks/number.ts'
import { numberRange } from './checks/number-range.ts'
import { judge, reviewer } from './checks/opinion.ts'
import { regex } from './checks/regex.ts'
import { contains, equals, notContains } from './checks/text.ts'

/** The task schema and the editor's forms both follow from this list. */
export const CHECK_TYPES: CheckType[] = [
  equals,
  contains,
  notContains,
  regex,
  choice,
  number,
  jsonEquals,
  numberRange,
  jsonSchema,
  judge,
  reviewer,
  tests,
  patchScope,
  noRepeatedFailures,
  noSecrets,
]

export function checkTypeOf(type: string): CheckType {
  const found = CHECK_TYPES.find((each) => each.type === type)
  if (!found) throw new Error(`There is no check type "${type}"`)
  return found
}
