import type { ResultsTable } from '#shared/api/briefs.ts'
import type { Measures, Standing, Verdict } from '#shared/model/leaderboard.ts'
import { type Interval, rankKind } from '#shared/model/leaderboard.ts'
import { excerpt } from '#shared/text/display.ts'
import { BRIEF_FILE } from './manifest.ts'

// The first table of brief.md, which `verify` parses and compares. Its headers and cells are part of the format,
// so it formats its own figures: how the window shows a score or a cost can change, and this can't.

const MODELS_PRINTED = 6
const DASH = '–'

export const VERDICT_CELLS: Record<Verdict, string> = {
  recommended: 'Recommended',
  pilot: 'Worth a pilot',
  'not-ready': 'Not ready',
  none: 'No verdict',
}

/** A header that ends in `:` is aligned right. */
const HEADERS = [
  'Model',
  'Rank:',
  'Score:',
  'Pass rate:',
  'Cost a pass:',
  'P95 time:',
  'Coverage:',
  'Verdict',
]

export type ResultRow = Measures & Pick<Standing, 'verdict' | 'scripted'> & Partial<Standing>

type Tabled = {
  format: number
  models: ResultRow[]
  nameOf(model: string): string
  isScoreOnly?: boolean
  choice: string | null
}

/** What `verify` shows, with a row for every model. It is also the table that formats 2 and 3 printed. */
export function resultsTable({ format, models, nameOf }: Tabled): ResultsTable {
  const rows = models.map((each) => [
    nameOf(each.model) === each.model ? each.model : `${nameOf(each.model)} (${each.model})`,
    rankCell(each, models),
    tenths(each.score),
    ...(each.bounds ? [each.missing ? range(each.bounds) : 'None missing'] : []),
    tenths(each.passRate, '%'),
    dollars(each.costPerPassUsd),
    duration(each.p95LatencyMs),
    tenths(each.coverage, '%'),
    verdictCell(each),
  ])
  return { headers: format >= 4 ? HEADERS.toSpliced(3, 0, 'With missing results:') : HEADERS, rows }
}

function verdictCell({ verdict, scripted, replaced }: ResultRow): string {
  return `${VERDICT_CELLS[verdict]}${scripted ? ', were it real' : ''}${replaced ? ', since replaced' : ''}`
}

function range(bounds: Interval, unit = ''): string {
  return bounds.map((end) => tenths(end, unit)).join(' to ')
}

function rankCell(row: ResultRow, models: ResultRow[]): string {
  if (row.rank === null) return DASH
  const kind = rankKind(row, models)
  return kind === 'range' ? `${row.rank}–${row.worstRank}` : `${row.rank}${kind === 'shared' ? '=' : ''}`
}

/** The leading models, and the first choice. */
export function printedModels<Row extends ResultRow>(models: Row[], choice: string | null): Row[] {
  return models.filter(({ model }, index) => index < MODELS_PRINTED || model === choice)
}

/** Whether partial credit sets any model's score apart from its pass rate. */
export function hasPartialCredit(models: ResultRow[]): boolean {
  return models.some(({ score, passRate }) => tenths(score) !== tenths(passRate))
}

/** What the brief prints. From format 4, a column that would be empty or would repeat another is left out. */
export function printedTable(figures: Tabled): ResultsTable {
  const models = printedModels(figures.models, figures.choice)
  if (figures.format < 4) {
    const { headers, rows } = resultsTable(figures)
    return { headers, rows: rows.filter((_, index) => models.includes(figures.models[index] as ResultRow)) }
  }
  const { isScoreOnly } = figures
  const isGraded = isScoreOnly || hasPartialCredit(models)
  const noneMissing = models.some(({ missing }) => missing) ? 'None missing' : DASH
  const withMissing = ({ missing, bounds, passBounds }: ResultRow): string =>
    missing && bounds && passBounds ? (isScoreOnly ? range(bounds) : range(passBounds, '%')) : noneMissing
  const columns: [string, (row: ResultRow) => string][] = [
    ['Model', ({ model }) => figures.nameOf(model)],
    ['Score out of 100:', ({ score }) => (isGraded ? tenths(score) : DASH)],
    ['Tasks finished:', ({ passRate }) => (isScoreOnly ? DASH : tenths(passRate, '%'))],
    ['With its missing results:', withMissing],
    isScoreOnly
      ? ['Cost for each task:', ({ meanCostUsd }) => dollars(meanCostUsd)]
      : ['Cost for each finished task:', ({ costPerPassUsd }) => dollars(costPerPassUsd)],
    [
      'Time for a task:',
      ({ p95LatencyMs }) => (p95LatencyMs === null ? DASH : `up to ${duration(p95LatencyMs)}`),
    ],
    ['Verdict', verdictCell],
  ]
  const kept = columns.filter(([, cell], index) => index === 0 || models.some((row) => cell(row) !== DASH))
  return {
    headers: kept.map(([header]) => header),
    rows: models.map((row) => kept.map(([, cell]) => cell(row))),
  }
}

/** The first thing in the brief's table that is not as `right` has it. */
export function tableFault(markdown: string, right: ResultsTable): string | undefined {
  const headers = right.headers.map((header) => header.replace(/:$/, ''))
  const [table, ...later] = tablesIn(markdown)
  const isResults = (each: StatedTable): boolean => each.headers.join('|') === headers.join('|')
  if (later.some(isResults)) return `${BRIEF_FILE} has a second table of results.`
  if (!table || !isResults(table))
    return right.rows.length > 0 ? `${BRIEF_FILE} does not begin with its table of results.` : undefined
  for (const [index, row] of right.rows.entries()) {
    const place = `${BRIEF_FILE}, line ${table.firstRowLine + index}`
    const stated = table.rows[index]
    if (stated?.length !== row.length) return `${place}: the table of results lacks the row of ${row[0]}.`
    const column = row.findIndex((cell, at) => onOneLine(cell) !== stated[at])
    if (column >= 0)
      return `${place}, "${headers[column]}" of ${row[0]}: it says "${excerpt(stated[column] ?? '', 120)}", but the evidence gives "${row[column]}".`
  }
  return table.rows.length > right.rows.length
    ? `${BRIEF_FILE}, line ${table.firstRowLine + right.rows.length}: the table of results has a row that the evidence does not give.`
    : undefined
}

interface StatedTable {
  headers: string[]
  rows: string[][]
  firstRowLine: number
}

/** Markdown runs a table on to the next empty line, so a row counts with or without its opening bar. */
function tablesIn(markdown: string): StatedTable[] {
  return [...markdown.matchAll(/(?<=^|\n) *\|[^\n]*(?:\n[^\n]+)*/g)].map(({ 0: text, index }) => {
    const [headers = [], _alignments, ...rows] = text.split('\n').map(cellsOf)
    return { headers, rows, firstRowLine: markdown.slice(0, index).split('\n').length + 2 }
  })
}

function cellsOf(line: string): string[] {
  return [...line.matchAll(/\|((?:\\[^\n]|[^\\|])*)(?=\|)/g)].map(([, cell = '']) =>
    cell.replace(/\\([!-/:-@[-`{-~])/g, '$1').trim(),
  )
}

function onOneLine(text: string): string {
  return text
    .toWellFormed()
    .replace(/[\p{Cc}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]+/gu, ' ')
    .trim()
}

/** Rounded twice, so that the order of a sum can't move the last digit. */
function tenths(value: number | null, unit = ''): string {
  return value === null ? DASH : `${Number(value.toFixed(9)).toFixed(1)}${unit}`
}

function dollars(usd: number | null): string {
  if (usd === null) return DASH
  if (usd > 0 && usd < 0.0001) return '<$0.0001'
  return `$${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2)}`
}

function duration(ms: number | null): string {
  if (ms === null) return DASH
  if (ms < 1000) return `${Math.round(ms)} ms`
  return ms < 120_000 ? `${(ms / 1000).toFixed(1)} s` : `${(ms / 60_000).toFixed(1)} min`
}
