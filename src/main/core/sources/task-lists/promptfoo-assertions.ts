import { asText, dig, listOf, textOf } from '#core/lib/documents/loose.ts'
import { amountOf } from '#core/lib/documents/quoted.ts'
import { isRecord } from '#shared/model/json.ts'
import { literalPattern } from '#shared/model/literal-pattern.ts'
import { excerpt } from '#shared/text/display.ts'

type Fields = Record<string, unknown>
export type Carried = { checks: Fields[] } | { assertion: string; reason: string; checks: Fields[] }

const anyOf = (values: string[], flags?: string): Fields[] => [
  { type: 'regex', pattern: values.map(literalPattern).join('|'), flags },
]
const allOf = (values: string[], ignoreCase?: boolean): Fields[] => [
  {
    type: 'regex',
    pattern: `^${values.map((each) => `(?=[^]*${literalPattern(each)})`).join('')}`,
    flags: ignoreCase ? 'i' : undefined,
  },
]

const RULES = new Map<string, (value: string, values: string[]) => Fields[]>([
  ['equals', (value) => [{ type: 'equals', value }]],
  ['contains', (value) => [{ type: 'contains', value }]],
  ['icontains', (value) => [{ type: 'contains', value, ignoreCase: true }]],
  ['not-contains', (value) => [{ type: 'not-contains', value }]],
  ['not-icontains', (value) => [{ type: 'not-contains', value, ignoreCase: true }]],
  ['starts-with', (value) => [{ type: 'regex', pattern: `^${literalPattern(value)}` }]],
  ['regex', (pattern) => [{ type: 'regex', pattern }]],
  ['not-regex', (pattern) => [{ type: 'regex', pattern: `^(?![^]*?(?:${pattern}))` }]],
  ['contains-any', (_, values) => anyOf(values)],
  ['icontains-any', (_, values) => anyOf(values, 'i')],
  ['contains-all', (_, values) => allOf(values)],
  ['icontains-all', (_, values) => allOf(values, true)],
  ['llm-rubric', (rubric) => [{ type: 'judge', rubric }]],
  ['model-graded-closedqa', (rubric) => [{ type: 'judge', rubric }]],
])
// In a cell these come before a colon. Any other text there is the expected answer itself.
const TYPES = `equals i?contains(?:-[a-z]+)? starts-with regex is-[a-z-]+ llm-rubric grade model-graded-[a-z]+ factuality
  similar(?::cosine|:dot|:euclidean)? javascript fn eval python ruby webhook rouge-[nls] bleu gleu meteor levenshtein
  latency cost perplexity(?:-score)? classifier (?:answer|conversation)-relevance context-[a-z]+ g-eval pi moderation
  guardrails finish-reason tool-call-f1 skill-used trajectory:[a-z-]+ trace-[a-z-]+ search-rubric word-count`
const PREFIX = new RegExp(
  String.raw`^((?:not-)?(?:${TYPES.split(/\s+/).join('|')}))(?:\(([\d.]+)\))?(?::([^]*))?$`,
)

/** A cell of a column named __expected. */
export function assertionInCell(cell: string): Fields {
  const [, type, threshold, value] = PREFIX.exec(cell.trim()) ?? []
  if (cell.startsWith('file://')) return { type: 'code', value: cell }
  return type
    ? { type: type === 'grade' ? 'llm-rubric' : type, value: value?.trim(), threshold }
    : { type: 'equals', value: cell }
}

/** Values between commas. One in double quotes may hold commas, and a quote that is doubled or follows a backslash. */
function listIn(text: string): string[] {
  return [...text.matchAll(/\s*(?:"((?:\\.|""|[^"\\])*)"\s*|([^,]*))(?:,|$)/gsy)]
    .map(([, quoted, plain = '']) => quoted?.replace(/\\(["\\])|"(")/g, '$1$2') ?? plain.trim())
    .filter(Boolean)
}

/** With its variables filled in, and the members of a set, since a reviewer has nothing else to go by. */
function described(assertion: unknown, render: (template: string) => string | null): string {
  const written = asText(dig(assertion, 'value') ?? dig(assertion, '$ref'))
  const members = listOf(dig(assertion, 'assert')).map((each) => described(each, render))
  const value = members.join('; ') || (render(written) ?? written)
  return [textOf(dig(assertion, 'type')) ?? 'without a type', value].filter(Boolean).join(': ')
}

/** One that has no equal here becomes a criterion for a reviewer, so that no score passes over it. */
export function carry(
  assertion: Fields,
  render: (template: string) => string | null,
  reason?: string,
): Carried {
  const type = asText(assertion.type)
  const written = Array.isArray(assertion.value)
    ? assertion.value.map(asText)
    : listIn(asText(assertion.value))
  const value = render(asText(assertion.value))
  const values = written.map(render)
  const weight = amountOf(assertion.weight) ?? 1
  const rule = RULES.get(type)
  const cause =
    reason ??
    (!rule
      ? 'Holdfast has no such check.'
      : assertion.transform
        ? 'It transforms the output with code first.'
        : assertion.threshold !== undefined
          ? 'It has a threshold.'
          : value === null || values.includes(null)
            ? 'Its value uses more of the template language than {{name}}.'
            : value.startsWith('file://') || isRecord(assertion.value) || !value
              ? 'Its value is not plain text.'
              : null)
  const said = described(assertion, render)
  // promptfoo never fails an assertion that weighs nothing.
  if (weight === 0)
    return { assertion: excerpt(said, 200), reason: 'It weighs nothing, so it was left out.', checks: [] }
  if (cause === null && rule)
    return { checks: rule(value as string, values as string[]).map((check) => ({ ...check, weight })) }
  return {
    assertion: excerpt(said, 200),
    reason: cause ?? '',
    checks: [{ type: 'reviewer', criterion: `Meets promptfoo's assertion ${said}`, weight }],
  }
}
