import { asText } from '#core/lib/documents/loose.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import { readNumber } from '#core/lib/tables/numbers.ts'
import { headerKey, NO_VALUE } from '#core/lib/tables/row.ts'
import { RESULT_COLUMNS, type ResultColumn } from '#shared/model/results-table.ts'
import { readPassed } from './results-row.ts'

type Cells = Record<string, unknown>

// Other names that leave no doubt. "Latency" has no unit, and an "answer" may be the expected one.
const OTHER_NAMES: [ResultColumn, RegExp][] = [
  ['task', /^(task|instance|question|problem|sample)(id|name)$/],
  ['model', /^model(id|name)$/],
  ['passed', /^(is)?(pass|correct|success|resolved|solved)\??$|^pass\/fail$/],
  ['output', /^(model)?(response|completion)$|^model(output|answer)$/],
  ['costUsd', /^(total)?cost(in)?(usd|us\$|\$|dollars)?$|^usd$/],
  ['latencySeconds', /^(latency|duration|time|elapsed|runtime)(in)?(s|secs?|seconds)$|^seconds$/],
  ['latencyMs', /^(latency|duration|time|elapsed|runtime)(in)?(ms|milliseconds)$/],
  ['inputTokens', /^prompttokens$|^tokensin$/],
  ['outputTokens', /^completiontokens$|^tokensout$/],
]
const AMOUNTS: ResultColumn[] = ['costUsd', 'latencySeconds', 'latencyMs', 'inputTokens', 'outputTokens']
// A column is not guessed beside one that says the same.
const RIVALS: Partial<Record<ResultColumn, ResultColumn>> = {
  passed: 'score',
  latencySeconds: 'latencyMs',
  latencyMs: 'latencySeconds',
  output: 'messages',
}
const KNOWN = new Set(RESULT_COLUMNS.map(headerKey))
const MEASURES =
  /(?<![a-z])(id|index|no|number|column|row|weight|points?|max|min|avg|average|mean|total|overall|best|worst|diff|difference|delta|gap|rank|cost|price|time|latency|tokens?|steps?|length|count|year|level|seed|attempt|trial|accuracy|precision|recall|f1|expected|target|answer)(?![a-z])/i

/** The columns that unknown headers plainly stand for, where no cell in `sample` speaks against it. */
export function guessColumns(headers: string[], sample: Cells[] = []): Record<string, ResultColumn> {
  const keys = headers.map(headerKey)
  const guesses = OTHER_NAMES.flatMap(([column, pattern]): [string, ResultColumn][] => {
    if ([column, RIVALS[column] ?? column].some((each) => keys.includes(headerKey(each)))) return []
    const [header, another] = headers.filter(
      (each) => pattern.test(headerKey(each)) && !/^times$/i.test(each),
    )
    if (header === undefined || another !== undefined) return []
    const read = column === 'passed' ? readPassed : AMOUNTS.includes(column) ? readFigure : String
    return cellsOf(header, sample).every((cell) => reads(read, cell)) ? [[header, column]] : []
  })
  return Object.fromEntries(guesses)
}

/** In a table with a column for each model, those columns, and the column that their cells are read as. */
export function modelColumns(
  headers: string[],
  sample: Cells[],
): { models: string[]; as: 'score' | 'passed' } | null {
  if (headers.some((header) => /^(model|score|passed)$/.test(headerKey(header)))) return null
  const isResult = (cell: string): boolean => reads(readPassed, cell) || reads(readFigure, cell)
  const models = headers.filter((header) => {
    const cells = cellsOf(header, sample)
    // One mistyped cell rejects that cell, and must not drop its model.
    const isOfResults = cells.filter(isResult).length * 2 > cells.length
    return (
      !KNOWN.has(headerKey(header)) &&
      !MEASURES.test(header.replace(/\S+-max\b/i, '')) &&
      /\p{L}/u.test(header) &&
      isOfResults
    )
  })
  if (models.length < 2) return null
  const results = models.flatMap((header) => cellsOf(header, sample)).filter(isResult)
  return { models, as: results.every((cell) => reads(readPassed, cell)) ? 'passed' : 'score' }
}

const readFigure = (text: string): number => readNumber(text, 'decimal')

function cellsOf(header: string, sample: Cells[]): string[] {
  return sample.map((row) => asText(row[header]).trim()).filter((cell) => !NO_VALUE.test(cell))
}

export function reads(read: (text: string) => unknown, cell: string): boolean {
  try {
    read(cell)
    return true
  } catch (error) {
    if (error instanceof BadInput) return false
    throw error
  }
}
