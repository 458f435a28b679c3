import { isRecord } from '#shared/model/json.ts'
import type { Check } from '#shared/model/task.ts'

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
