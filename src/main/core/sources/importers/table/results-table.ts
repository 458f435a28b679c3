import { BadInput } from '#core/lib/errors/bad-input.ts'
import { dateOrderIn } from '#core/lib/tables/dates.ts'
import { type DecimalMark, decimalMarkIn, decimalMarkInCount } from '#core/lib/tables/numbers.ts'
import { guessHeader, openTable, renaming } from '#core/lib/tables/open-table.ts'
import { headerKey } from '#core/lib/tables/row.ts'
import { RESULT_COLUMNS, type ResultColumn } from '#shared/model/results-table.ts'
import { scoreOn } from '#shared/model/score-scale.ts'
import { excerpt, showScore } from '#shared/text/display.ts'
import { RECORD_COLUMN, traceOfExportedRow } from '../holdfast/results-row.ts'
import type { FileRecord, ImportContext, Importer, IncomingTrace } from '../importer.ts'
import { guessColumns } from './guess-columns.ts'
import { chosenColumns, type ResultRecord, type ResultRows, resultRows } from './result-rows.ts'
import { type Conventions, fullMarksIn, readResultsRow, readScore, traceOfRow } from './results-row.ts'

const SURVEYED_ROWS = 5000
// Scores up to this may be fractions, or ratings out of 5 or 10.
const HIGHEST_IN_DOUBT = 10
const NUMERIC: ResultColumn[] = ['score', 'costUsd', 'latencyMs', 'latencySeconds']
const COUNTS: ResultColumn[] = ['inputTokens', 'outputTokens']

export const resultsTableImporter: Importer = {
  format: 'results-table',
  hasRows: true,
  async open(document, context) {
    const { options, warn } = context
    const { nameOf } = renaming(chosenColumns(options.columns))
    const isHeader = (names: string[]): boolean => {
      const chosen = names.map(nameOf)
      // In JSON, task_id and model_name belong to other formats.
      const guessed = document.kind === 'list' || document.kind === 'object' ? {} : guessColumns(chosen)
      const keys = [...chosen, ...Object.values(guessed)].map(headerKey)
      // Many a lone JSON object has a field "task".
      const isLone = document.kind === 'object' && names.join() === document.keys.join()
      return names.length > 1 && keys.includes('task') && (keys.includes('model') || !isLone)
    }
    const table = await openTable(document, { sheet: options.sheet, isHeader, warn })
    if (!table && (document.kind === 'list' || document.kind === 'object')) return null
    if (!table) {
      const header = await guessHeader(document, options.sheet)
      if (
        header.length === 0 ||
        (document.kind === 'delimited' && /\.(md|log|ya?ml|py|html?|xml|toml)$/i.test(context.path))
      )
        return null
      context.columns(header)
      const unknown = header.find((name) =>
        RESULT_COLUMNS.every((column) => headerKey(column) !== headerKey(name)),
      )
      throw new BadInput(
        {
          message:
            'Its format is not recognised. If it is a table of results, it needs a header row with the columns "task" and "model".',
          remedy: unknown ? { code: 'name-task-column', header: excerpt(unknown, 40) } : undefined,
        },
        'line 1',
      )
    }
    const rows = await resultRows(table, context)
    return entries(rows, { ...(await conventionsOf(rows, context)), usualMark: table.usualMark }, warn)
  },
}

async function* entries(
  rows: ResultRows,
  conventions: Conventions,
  warn: ImportContext['warn'],
): AsyncGenerator<FileRecord> {
  const means = new Map<unknown, { sum: number; count: number }>()
  const incoming = ({ cells, written }: ReturnType<ResultRecord['read']>): IncomingTrace => {
    if (cells[RECORD_COLUMN]) return traceOfExportedRow(cells)
    const trace = traceOfRow(readResultsRow(cells), written, conventions)
    const [{ facts, ledger } = { facts: {} }] = trace.parts
    const earned = ledger?.rows[0]?.earned ?? null
    for (const model of earned === null ? [] : ['', facts.model]) {
      const { sum, count } = means.get(model) ?? { sum: 0, count: 0 }
      means.set(model, { sum: sum + (earned ?? 0), count: count + 1 })
    }
    return trace
  }
  for await (const { where, read } of rows.items()) yield { where, read: () => incoming(read()) }

  for (const { where, label, model, score } of rows.summaries) {
    warn(`Its row "${label}" sums up other rows, and is not imported as a task.`)
    const { sum, count } = means.get(model) ?? means.get('') ?? { sum: 0, count: 0 }
    if (score === null || count === 0) continue
    const stated = [scoreOn(conventions.scoreScale, score) ?? score, score, 100 * score]
    if (stated.every((each) => Math.abs(each - sum / count) > 1))
      warn(
        `"${label}" (${where}) is ${score}, but the rows give ${showScore(sum / count)} out of 100. The rows count; that cell may be out of date.`,
      )
  }
}

/** Looks over the first rows for what one cell alone can't show. */
async function conventionsOf(
  table: ResultRows,
  { options, warn }: ImportContext,
): Promise<Omit<Conventions, 'usualMark'>> {
  const stated = options.scoreScale ?? (table.isPercent ? 100 : undefined)
  let decimalMark = null as DecimalMark | null
  let dateOrder = options.dateOrder ?? null
  let highest = { score: 0, where: '' }
  let rows = 0
  let hasScores = false
  let hasBareVerdicts = false
  for await (const { where, read } of table.items()) {
    // A table sorted by score can start with any number of zeros, which fit either scale.
    const scaleIsOpen = hasScores && !stated && highest.score <= HIGHEST_IN_DOUBT
    if (++rows > SURVEYED_ROWS && !scaleIsOpen) break
    try {
      const record = read().cells
      // Holdfast's own export says how it is written.
      if (record[RECORD_COLUMN]) continue
      const row = readResultsRow(record)
      for (const column of NUMERIC)
        if (typeof row.raw(column) === 'string') decimalMark ??= row.read(column, decimalMarkIn)
      for (const column of COUNTS)
        if (typeof row.raw(column) === 'string') decimalMark ??= row.read(column, decimalMarkInCount)
      hasScores ||= row.raw('score') !== undefined
      hasBareVerdicts ||= row.read('score', String) === null && row.read('passed', String) !== null
      dateOrder ??= row.read('createdAt', dateOrderIn)
      const score =
        row.read('score', (text, raw) =>
          text.endsWith('%') || fullMarksIn(row) ? 0 : readScore(text, raw, 100),
        ) ?? 0
      if (score > highest.score) highest = { score, where }
    } catch (error) {
      // The row is rejected, with its place, when its turn comes.
      if (!(error instanceof BadInput)) throw error
    }
  }
  if (!stated && highest.score > 0 && highest.score <= HIGHEST_IN_DOUBT) {
    throw new BadInput(
      {
        message: `The highest score is ${highest.score}, so the scores may not run from 0 to 100.`,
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
    dateOrder,
    scoreScale: stated ?? 100,
    isScaleGiven: stated !== undefined,
    model: options.model,
  }
}
