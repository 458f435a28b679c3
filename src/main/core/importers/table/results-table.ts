import { isRecord } from '#shared/json.ts'
import { BadInput } from '../files/bad-input.ts'
import type { Document } from '../files/document.ts'
import type { Item } from '../files/json-document.ts'
import type { Entry, ImportContext, Importer } from '../importer.ts'
import { listOf } from '../loose.ts'
import { dateOrderIn } from './dates.ts'
import { openDelimited } from './delimited.ts'
import { type DecimalMark, decimalMarkIn, decimalMarkInCount } from './numbers.ts'
import { type Column, type Conventions, readResultsRow, readScore, rowArrival } from './results-row.ts'
import { headerKey } from './row.ts'

interface Table {
  items(): AsyncIterable<Item> | Iterable<Item>
  /** The decimal mark that usually goes with the file's delimiter. */
  usualMark: DecimalMark
}

const SURVEYED_ROWS = 5000
const NUMERIC: Column[] = ['score', 'costUsd', 'latencyMs']
const COUNTS: Column[] = ['inputTokens', 'outputTokens']

export const resultsTable: Importer = {
  format: 'results-table',
  async open(document, context) {
    const table = await openTable(document, context)
    return table && entries(table, await conventionsOf(table, context))
  },
}

function isHeader(names: string[]): boolean {
  return names.length > 1 && names.some((name) => headerKey(name) === 'task')
}

function isRow(value: unknown): boolean {
  return isRecord(value) && isHeader(Object.keys(value))
}

async function openTable(document: Document, { warn }: ImportContext): Promise<Table | null> {
  switch (document.kind) {
    case 'delimited': {
      const delimited = await openDelimited(document.bytes, isHeader, warn)
      if (!delimited)
        throw new BadInput(
          'A results table needs a header row with the columns "task" and "model".',
          'line 1',
        )
      return { items: delimited.items, usualMark: delimited.delimiter === ';' ? ',' : '.' }
    }
    case 'list':
      return document.sample.some(isRow) ? { items: document.items, usualMark: '.' } : null
    case 'object': {
      if (isHeader(document.keys) && document.keys.some((key) => headerKey(key) === 'model')) {
        const row = Object.fromEntries(
          await Array.fromAsync(document.keys, async (key) => [key, await document.get(key)]),
        )
        return { items: () => [{ where: 'line 1', read: () => row }], usualMark: '.' }
      }
      const key = document.keys.find((name) => /^(rows|results|traces|data|items|records)$/i.test(name))
      if (!key || !isRow(listOf(await document.get(key))[0])) return null
      return { items: () => document.items(key), usualMark: '.' }
    }
    case 'zip':
      return null
  }
}

async function* entries(table: Table, conventions: Conventions): AsyncGenerator<Entry> {
  for await (const { where, read } of table.items()) {
    yield { where, read: () => rowArrival(readResultsRow(read()), conventions) }
  }
}

/** Looks over the first rows for what one cell alone can't show. */
async function conventionsOf(table: Table, { options }: ImportContext): Promise<Conventions> {
  let [decimalMark, dateOrder] = [null as DecimalMark | null, options.dateOrder ?? null]
  let highest = { score: 0, where: '' }
  let rows = 0
  let hasScores = false
  for await (const { where, read } of table.items()) {
    // A table sorted by score can start with any number of zeros, which fit either scale.
    const scaleIsOpen = hasScores && !options.scoreScale && highest.score <= 1
    if (++rows > SURVEYED_ROWS && !scaleIsOpen) break
    try {
      const row = readResultsRow(read())
      for (const column of NUMERIC)
        if (typeof row.raw(column) === 'string') decimalMark ??= row.read(column, decimalMarkIn)
      for (const column of COUNTS)
        if (typeof row.raw(column) === 'string') decimalMark ??= row.read(column, decimalMarkInCount)
      hasScores ||= row.raw('score') !== undefined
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
      `The highest score is ${highest.score}, so scores may run from 0 to 1 and not from 0 to 100. ` +
        'Say which with --score-scale 1 or --score-scale 100.',
      highest.where,
    )
  }
  return {
    decimalMark,
    usualMark: table.usualMark,
    dateOrder,
    scoreScale: options.scoreScale ?? 100,
    model: options.model,
  }
}
