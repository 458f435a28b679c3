import { recordOf } from '#core/lib/documents/loose.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import { dateOrderIn } from '#core/lib/tables/dates.ts'
import { type DecimalMark, decimalMarkIn, decimalMarkInCount } from '#core/lib/tables/numbers.ts'
import { guessHeader, openTable, type Table } from '#core/lib/tables/open-table.ts'
import { headerKey } from '#core/lib/tables/row.ts'
import { RESULT_COLUMNS } from '#shared/model/results-table.ts'
import { excerpt } from '#shared/text/display.ts'
import { RECORD_COLUMN, traceOfExportedRow } from '../holdfast/results-row.ts'
import { entriesOf, type ImportContext, type Importer } from '../importer.ts'
import { type Conventions, type ResultColumn, readResultsRow, readScore, traceOfRow } from './results-row.ts'

const SURVEYED_ROWS = 5000
const NUMERIC: ResultColumn[] = ['score', 'costUsd', 'latencyMs']
const COUNTS: ResultColumn[] = ['inputTokens', 'outputTokens']

export const resultsTableImporter: Importer = {
  format: 'results-table',
  async open(document, context) {
    const { options, warn } = context
    const isHeader = (names: string[]): boolean => {
      const keys = names.map(headerKey)
      // Many a lone JSON object has a field "task".
      const isLone = document.kind === 'object' && names.join() === document.keys.join()
      return names.length > 1 && keys.includes('task') && (keys.includes('model') || !isLone)
    }
    const table = await openTable(document, { ...options, isHeader, warn })
    if (!table && (document.kind === 'list' || document.kind === 'object')) return null
    if (!table) {
      const header = await guessHeader(document, options.sheet)
      context.columns(header)
      const unknown = header.find((name) =>
        RESULT_COLUMNS.every((column) => headerKey(column) !== headerKey(name)),
      )
      throw new BadInput(
        {
          message: 'A results table needs a header row with the columns "task" and "model".',
          remedy: unknown ? { code: 'name-task-column', header: excerpt(unknown, 40) } : undefined,
        },
        'line 1',
      )
    }
    const conventions = await conventionsOf(table, context)
    return entriesOf(table, (record) =>
      recordOf(record)[RECORD_COLUMN]
        ? traceOfExportedRow(recordOf(record))
        : traceOfRow(readResultsRow(record), conventions),
    )
  },
}

/** Looks over the first rows for what one cell alone can't show. */
async function conventionsOf(table: Table, { options, columns, warn }: ImportContext): Promise<Conventions> {
  let decimalMark = null as DecimalMark | null
  let dateOrder = options.dateOrder ?? null
  let highest = { score: 0, where: '' }
  let rows = 0
  let hasScores = false
  let hasBareVerdicts = false
  for await (const { where, read } of table.items()) {
    // A table sorted by score can start with any number of zeros, which fit either scale.
    const scaleIsOpen = hasScores && !options.scoreScale && highest.score <= 1
    if (++rows > SURVEYED_ROWS && !scaleIsOpen) break
    try {
      const record = recordOf(read())
      // Holdfast's own export says how it is written.
      if (record[RECORD_COLUMN]) continue
      if (rows === 1) columns(Object.keys(record))
      const row = readResultsRow(record)
      for (const column of NUMERIC)
        if (typeof row.raw(column) === 'string') decimalMark ??= row.read(column, decimalMarkIn)
      for (const column of COUNTS)
        if (typeof row.raw(column) === 'string') decimalMark ??= row.read(column, decimalMarkInCount)
      hasScores ||= row.raw('score') !== undefined
      hasBareVerdicts ||= row.read('score', String) === null && row.read('passed', String) !== null
      dateOrder ??= row.read('createdAt', dateOrderIn)
      const score =
        row.read('score', (text, raw) => (text.endsWith('%') ? 0 : readScore(text, raw, 100))) ?? 0
      if (score > highest.score) highest = { score, where }
    } catch (error) {
      // The row is rejected, with its place, when its turn comes.
      if (!(error instanceof BadInput)) throw error
    }
  }
  if (!options.scoreScale && highest.score > 0 && highest.score <= 1) {
    throw new BadInput(
      {
        message: `The highest score is ${highest.score}, so scores may run from 0 to 1 and not from 0 to 100.`,
        remedy: { code: 'choose-score-scale' },
      },
      highest.where,
    )
  }
  if (hasScores && hasBareVerdicts)
    warn(
      'Some rows say whether they passed, but give no score. They count as 100 or 0; clear "passed" to leave them unscored.',
    )
  return {
    decimalMark,
    usualMark: table.usualMark,
    dateOrder,
    scoreScale: options.scoreScale ?? 100,
    model: options.model,
  }
}
