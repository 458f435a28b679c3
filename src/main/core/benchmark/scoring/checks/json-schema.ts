import { Ajv, type ValidateFunction } from 'ajv'
import { Ajv2020 } from 'ajv/dist/2020.js'
import { z } from 'zod'
import { messageOf } from '#shared/api/result.ts'
import { defineCheck } from '../check-type.ts'
import { withinTimeLimit } from '../time-limit.ts'
import { PATH_FIELD, path, subjectOf } from './json-path.ts'

export const jsonSchema = defineCheck({
  type: 'json-schema',
  label: 'JSON Schema',
  shape: { path, schema: z.record(z.string(), z.json()) },
  fields: [PATH_FIELD, { name: 'schema', label: 'Schema', kind: 'json' }],
  mistake({ schema }) {
    try {
      return '$async' in validatorOf(schema) ? ['schema', 'must not use $async'] : null
    } catch (error) {
      return ['schema', `is not a usable JSON Schema (${messageOf(error)})`]
    }
  },
  describe: (check) => `${subjectOf(check.path)} fits the schema`,
  decide(check, answer) {
    const found = answer.at(check.path)
    if (found.kind === 'absent') return { met: false, evidence: found.evidence, span: found.span }
    const validate = validatorOf(check.schema)
    if (withinTimeLimit('The schema', () => validate(found.value)))
      return { met: true, evidence: 'It fits.', span: found.span }
    const [error] = validate.errors ?? []
    const keys = (error?.instancePath ?? '')
      .split('/')
      .slice(1)
      .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'))
    const culprit = answer.at(`${check.path ?? ''}${keys.map((key) => `["${key}"]`).join('')}`)
    return {
      met: false,
      evidence: `${keys.join('.') || subjectOf(check.path)} ${error?.message}.`,
      span: culprit.span ?? found.span,
    }
  },
})

const compiled = new Map<string, ValidateFunction>()
// A misspelt keyword would make a check that can't fail, so unknown ones are refused. `format` only annotates.
const OPTIONS = {
  strict: false,
  strictSchema: true,
  validateFormats: false,
  addUsedSchema: false,
  logger: false,
} as const
let [current, draft7]: (Ajv | undefined)[] = []

function validatorOf(schema: Record<string, unknown>): ValidateFunction {
  const key = JSON.stringify(schema)
  const known = compiled.get(key)
  if (known) return known
  current ??= new Ajv2020(OPTIONS)
  draft7 ??= new Ajv(OPTIONS)
  const validate = (String(schema.$schema).includes('draft-07') ? draft7 : current).compile(schema)
  compiled.set(key, validate)
  return validate
}
