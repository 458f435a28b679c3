import { asText, dig, recordOf } from '#core/lib/documents/loose.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import { readNumber } from '#core/lib/tables/numbers.ts'
import { renaming, type Table } from '#core/lib/tables/open-table.ts'
import { headerKey, NO_VALUE } from '#core/lib/tables/row.ts'
import { isRecord } from '#shared/model/json.ts'
import type { ColumnChoice } from '#shared/model/results-table.ts'
import { RECORD_COLUMN } from '../holdfast/results-row.ts'
import { type ImportContext, readableIn } from '../importer.ts'
import { guessColumns, modelColumns, reads } from './guess-columns.ts'
import { readPassed } from './results-row.ts'
/** One attempt in a table. */
export interface ResultRecord {
  where: string
  /** `cells` are under the names that they are read as, and `written` under the file's own. */
  read(): { cells: Record<string, unknown>; written: unknown }
}

export interface ResultRows {
  items(): AsyncGenerator<ResultRecord>
  /** The score's header says that it is a percentage. */
  isPercent: boolean
  /** The rows that sum up the others, once `items` has run to its end. */
  summaries: { where: string; label: string; model: string; score: number | null }[]
}

const SAMPLED_ROWS = 200
const SUMMARY =
  /^(?:grand |overall |all )?(average|avg\.?|mean|totals?|overall|all tasks|pass rate)(?: score)?(?: \([^()]*\)| (?:of|over|across) all(?: tasks)?)?\s*:?$/i

/** A table's attempts, whether it has a row for each or a column for each model, without its rows of totals. */
export async function resultRows(
  table: Table,
  { options, columns, warn }: ImportContext,
): Promise<ResultRows> {
  const chosen = chosenColumns(options.columns)
  const kept = new Set(Object.keys(options.columns).map(headerKey))
  const written = await firstRows(table)
  const sample = written
    .map(renaming(chosen).renamed)
    .map(recordOf)
    .filter((row) => !Object.values(row).some((cell) => SUMMARY.test(asText(cell).trim())))
  const headers = [...new Set(written.flatMap((row) => Object.keys(recordOf(renaming(chosen).renamed(row)))))]
  const open = headers.filter(
    (header) => !kept.has(headerKey(header)) || Object.values(chosen).some((name) => name === header),
  )
  const guesses = headers.includes(RECORD_COLUMN) ? {} : guessColumns(open, sample)
  const wide = options.model === undefined ? modelColumns(open.map(renaming(guesses).nameOf), sample) : null
  // Where each model has a column, a row's cost or time is no one model's.
  const guessed = Object.fromEntries(
    Object.entries(guesses).filter(([, column]) => !wide || column === 'task'),
  )
  const { nameOf, renamed } = renaming({ ...chosen, ...guessed })
  columns(headers.includes(RECORD_COLUMN) ? [] : headers, {
    ...guessed,
    ...Object.fromEntries(wide?.models.map((model) => [model, 'results']) ?? []),
  })
  if (wide) warn(`It has no column "model", so each of these is read as one: ${wide.models.join(', ')}.`)

  async function* records(): AsyncGenerator<ResultRecord> {
    for await (const { where, read } of table.items()) {
      const row = attempt(read)
      if (row instanceof BadInput || !isRecord(row)) {
        yield { where, read: () => refuse(row) }
        continue
      }
      const cells = recordOf(renamed(row))
      if (!wide) yield { where, read: () => ({ cells, written: row }) }
      else yield* byModel(where, cells, wide)
    }
  }

  const rows: ResultRows = {
    items: () => withoutSummaries(records(), rows, headers.map(nameOf)),
    isPercent: written.some((row) =>
      Object.keys(recordOf(row)).some(
        (header) => headerKey(nameOf(header)) === 'score' && header.includes('%'),
      ),
    ),
    summaries: [],
  }
  return rows
}

export function chosenColumns(columns: Record<string, ColumnChoice>): Record<string, string> {
  return Object.fromEntries(Object.entries(columns).filter(([, column]) => column !== 'metadata'))
}

async function firstRows(table: Table): Promise<Record<string, unknown>[]> {
  const rows: Record<string, unknown>[] = []
  for await (const row of readableIn(table)) if (rows.push(row) === SAMPLED_ROWS) break
  return rows
}

function attempt(read: () => unknown): unknown {
  try {
    return read()
  } catch (error) {
    if (error instanceof BadInput) return error
    throw error
  }
}

function refuse(fault: unknown): never {
  throw fault instanceof BadInput ? fault : new BadInput('A row must be an object with named fields.')
}

/** An empty cell is a task that the model was not set. */
function* byModel(
  where: string,
  row: Record<string, unknown>,
  { models, as }: { models: string[]; as: string },
): Generator<ResultRecord> {
  const ofTask = Object.fromEntries(Object.entries(row).filter(([header]) => !models.includes(header)))
  for (const model of models.filter((each) => !NO_VALUE.test(asText(row[each]).trim()))) {
    const isWord = !/\d/.test(asText(row[model])) && reads(readPassed, asText(row[model]))
    const cells = { ...ofTask, model, [isWord ? 'passed' : as]: row[model] }
    yield { where: `${where}, column "${model}"`, read: () => ({ cells, written: [model, row[model]] }) }
  }
}

/**
 * A task can be called "average" too. A row sums up others if it has no answer of its own, and either names no model,
 * gives the mean of that model's rows above it, or is that model's last and is capitalised as a label.
 */
async function* withoutSummaries(
  records: AsyncIterable<ResultRecord>,
  rows: ResultRows,
  headers: string[],
): AsyncGenerator<ResultRecord> {
  const [task, model, score, passed, prompt, output] = [
    'task',
    'model',
    'score',
    'passed',
    'prompt',
    'output',
  ].map((column) => headers.find((header) => headerKey(header) === column) ?? column)
  const above = new Map<string, { sum: number; count: number; first: number | null; varies: boolean }>()
  const doubted = new Map<string, [ResultRecord, ResultRows['summaries'][number]][]>()
  const summaries: ResultRows['summaries'] = []

  for await (const record of records) {
    const cells = recordOf(dig(attempt(record.read), 'cells'))
    const text = (header = ''): string => asText(cells[header]).trim()
    const label = text(task) || (SUMMARY.test(text(model)) ? text(model) : '')
    const name = text(model)
    const figure = figureIn(text(score) || text(passed))
    const seen = above.get(name)
    if (!SUMMARY.test(label) || text(prompt) || text(output) || above.size === 0) {
      for (const [task] of doubted.get(name) ?? []) yield task
      doubted.delete(name)
      const { sum = 0, count = 0, first = figure, varies = false } = seen ?? {}
      above.set(name, {
        sum: sum + (figure ?? 0),
        count: count + Number(figure !== null),
        first,
        varies: varies || figure !== first,
      })
      yield record
      continue
    }

    const summary = { where: record.where, label, model: name, score: /total/i.test(label) ? null : figure }
    const isMean =
      seen?.varies &&
      figure !== null &&
      [seen.sum / seen.count, (100 * seen.sum) / seen.count, seen.sum].some(
        (each) => Math.abs(each - figure) <= 0.01 * each,
      )
    if (!seen || isMean) summaries.push(summary)
    else if (/^\p{Lu}/u.test(label)) doubted.set(name, [...(doubted.get(name) ?? []), [record, summary]])
    else yield record
  }
  rows.summaries = [...summaries, ...[...doubted.values()].flat().map(([, summary]) => summary)]
}

function figureIn(cell: string): number | null {
  if (cell === '') return null
  if (!Number.isNaN(Number(cell))) return Number(cell)
  const figure = attempt(() => (/\d/.test(cell) ? readNumber(cell, 'decimal') : Number(readPassed(cell))))
  return typeof figure === 'number' ? figure : null
}
