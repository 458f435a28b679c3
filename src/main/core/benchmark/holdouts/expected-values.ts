import { isRecord } from '#shared/model/json.ts'
import type { Check, TaskPacket } from '#shared/model/task.ts'

/** The parts of a check that state its answer, wherever its type keeps them. */
export function expectedValuesOf({ value, values, min, max, pattern, schema }: Check): unknown[] {
  return [
    value,
    values,
    min,
    max,
    ...(typeof pattern === 'string' ? literalsIn(pattern) : []),
    ...constantsIn(schema),
  ]
}

/** The stretches of a regular expression that match only themselves, or white space. */
function literalsIn(pattern: string): string[] {
  return pattern
    .replace(/\\s[*+?]?|\\[pP]\{\w+\}|\\.|\[(?:\\.|[^\]\\])*\]|\{\d*,?\d*\}|\(\?<\w+>|[|()^$]/g, (token) => {
      if (token.startsWith('\\s')) return ' '
      return /^\\\W$/.test(token) ? token.slice(1) : '\n'
    })
    .split('\n')
}

function constantsIn(schema: unknown): unknown[] {
  if (Array.isArray(schema)) return schema.flatMap(constantsIn)
  if (!isRecord(schema)) return []
  return Object.entries(schema).flatMap(([keyword, value]) =>
    keyword === 'const' || (keyword === 'enum' && Array.isArray(value)) ? [value] : constantsIn(value),
  )
}

/** The task's expected values that a text states, however short they are. A single letter must have its case, or "a" would state "A". */
export function statedAnswers({ checks = [], expectedOutput }: TaskPacket, text: string): string[] {
  const spaced = (each: string): string =>
    ` ${(
      each
        .normalize('NFKC')
        .replace(/(?<=\d)[,_'\u00a0\u202f](?=\d{3}\b)|\.0+\b/g, '')
        .match(/\d+(?:\.\d+)?|\p{Script=Han}|[^\P{L}\p{Script=Han}]+/gu) ?? []
    ).join(' ')} `
  const valuesIn = (value: unknown): string[] =>
    typeof value === 'object' && value !== null
      ? Object.values(value).flatMap(valuesIn)
      : typeof value === 'string' || typeof value === 'number'
        ? [String(value)]
        : []
  const said = spaced(text)
  const answers = checks
    .filter(({ type }) => type !== 'not-contains')
    .map((check) =>
      check.pattern
        ? expectedValuesOf(check).filter((each) => String(each).trim().length > 1)
        : expectedValuesOf(check),
    )
  return valuesIn([expectedOutput, answers]).filter((value) => {
    const sought = spaced(value)
    return (
      sought.trim() !== '' &&
      (sought.trim().length === 1 ? said.includes(sought) : said.toLowerCase().includes(sought.toLowerCase()))
    )
  })
}
