import { z } from 'zod'
import type { Span } from '#shared/model/ledger.ts'
import { literalPattern } from '#shared/model/literal-pattern.ts'
import { defineCheck, filled, hasWords, quoted, written } from '../check-type.ts'

const fields = [
  { name: 'value', label: 'Text', kind: 'text' },
  { name: 'ignoreCase', label: 'Ignore case', kind: 'flag' },
] as const
const ignoreCase = z.boolean().optional()
const inAnyCase = (check: { ignoreCase?: boolean }): string => (check.ignoreCase ? ', in any case' : '')

function find(
  text: string,
  { value, ignoreCase }: { value: string; ignoreCase?: boolean },
): Span | undefined {
  // A pattern, because lower-casing the text could change its length and so the span.
  const match = new RegExp(literalPattern(value), ignoreCase ? 'iu' : 'u').exec(text)
  return match ? { start: match.index, end: match.index + match[0].length } : undefined
}

export const equals = defineCheck({
  type: 'equals',
  label: 'Equals',
  shape: { value: written, ignoreCase },
  fields: [...fields],
  describe: (check) => `The answer is ${quoted(check.value)}${inAnyCase(check)}`,
  decide(check, { text }) {
    const plain = (value: string): string => {
      const trimmed = value.trim().replaceAll('\r\n', '\n')
      return check.ignoreCase ? trimmed.toLowerCase() : trimmed
    }
    const start = text.length - text.trimStart().length
    return {
      met: plain(text) === plain(check.value),
      evidence: `The answer is ${quoted(text.trim())}.`,
      span: { start, end: start + text.trim().length },
    }
  },
  nearlyMet: ({ value }, { text }) => hasWords(text, value),
})

function presence(type: string, label: string, wanted: boolean): ReturnType<typeof defineCheck> {
  return defineCheck({
    type,
    label,
    shape: { value: filled, ignoreCase },
    fields: [...fields],
    describe: (check) => `${label} ${quoted(check.value)}${inAnyCase(check)}`,
    nearlyMet: ({ value }, { text }) => wanted && hasWords(text, value),
    decide(check, { text, work }) {
      if (!text.trim() && !work) return { met: false, evidence: 'There is no answer.' }
      const span = find(text, check)
      return {
        met: (span !== undefined) === wanted,
        evidence: span ? `Found at character ${span.start + 1}.` : 'Not found in the answer.',
        span,
      }
    },
  })
}

export const contains = presence('contains', 'Contains', true)
export const notContains = presence('not-contains', 'Does not contain', false)
