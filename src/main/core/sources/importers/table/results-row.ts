import type { StepDraft } from '#core/benchmark/traces/part.ts'
import { asText } from '#core/lib/documents/loose.ts'
import { parseJson } from '#core/lib/documents/parse-json.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import { type DateOrder, readDate } from '#core/lib/tables/dates.ts'
import { type DecimalMark, readCount, readNumber } from '#core/lib/tables/numbers.ts'
import { headerKey, oneOf, type Row, rowReader } from '#core/lib/tables/row.ts'
import { RESULT_COLUMNS, type ResultColumn } from '#shared/model/results-table.ts'
import { endsOf, type ScoreScale, scoreOn } from '#shared/model/score-scale.ts'
import type { Split } from '#shared/model/task.ts'
import type { Status } from '#shared/model/trace.ts'
import { chatStep, countToolCalls, lastAnswer } from '../chat.ts'
import { type IncomingTrace, importedLedger } from '../importer.ts'

export type ResultsRow = Row<ResultColumn>

export const readResultsRow: (record: unknown) => ResultsRow = rowReader(RESULT_COLUMNS)

/** What only the whole file, or the user, can say about how to read a cell. */
export interface Conventions {
  /** The one that some number in the file proves. */
  decimalMark: DecimalMark | null
  /** The one that usually goes with the file's delimiter. */
  usualMark: DecimalMark
  dateOrder: DateOrder | null
  scoreScale: ScoreScale
  /** The user or a header has said what the scale is. */
  isScaleGiven: boolean
  /** For rows that name none. */
  model: string | undefined
}

export const readPassed = oneOf([
  [true, 'true yes y t 1 1.0 1,0 pass passed ok ✓ ✔ wahr vrai verdadero'],
  [false, 'false no n f 0 0.0 0,0 fail failed ✗ ✘ falsch faux falso'],
])
export const readSplit = oneOf<Split>([
  ['public', 'public'],
  ['holdout', 'holdout heldout private'],
])
const readStatus = oneOf<Status>([
  ['completed', 'completed complete done finished success ok'],
  ['failed', 'failed fail'],
  ['timeout', 'timeout timedout'],
  ['error', 'error errored'],
])

/** `record` is the row as its file has it. */
export function traceOfRow(row: ResultsRow, record: unknown, conventions: Conventions): IncomingTrace {
  const label = (column: ResultColumn): string | null => row.read(column, (text) => text)
  const amount = (column: ResultColumn): number | null =>
    row.read(column, (text, raw) =>
      inRange(typeof raw === 'number' ? raw : readNumber(text, markFor(column, text, conventions)), 0),
    )
  const whole = (column: ResultColumn, least: number): number | null =>
    row.read(column, (text, raw) =>
      wholeNumber(
        inRange(typeof raw === 'number' ? raw : readCount(text, markFor(column, text, conventions)), least),
      ),
    )
  const task = nameIn(row, 'task')
  const model = nameIn(row, 'model')
  const traceId = label('traceId')
  for (const column of ['task', 'traceId'] as const) refuseRounded(row, column)
  if (task === null) throw new BadInput('task is empty.')
  if (model === null && !conventions.model)
    throw new BadInput({ message: 'model is empty.', remedy: { code: 'fill-in-model' } })

  const prompt = prose(row, 'prompt') || null
  const output = prose(row, 'output')
  const chat = row.read('messages', readMessages)
  const seconds = amount('latencySeconds')
  const passed = row.read('passed', readPassed)
  const score = row.read('score', (text, raw) =>
    readScore(text, raw, (conventions.isScaleGiven ? null : fullMarksIn(row)) ?? conventions.scoreScale),
  )
  const status = row.read('status', readStatus)
  const earned = score ?? (passed === null ? null : Number(passed) * 100)
  const evidence = [
    score !== null && `score ${score}`,
    passed !== null && (passed ? 'passed' : 'not passed'),
  ].filter(Boolean)
  return {
    task: {
      id: task,
      split: row.read('split', readSplit) ?? undefined,
      prompt: prompt ?? chat?.find((step) => step.role === 'user')?.text,
      domain: label('domain') ?? undefined,
      category: label('category') ?? undefined,
      difficulty: label('difficulty') ?? undefined,
      retirementStatus: label('retirementStatus') ?? undefined,
    },
    identity: traceId === null ? { kind: 'row', record } : { kind: 'given', traceId, record },
    parts: [
      {
        slot: 'attempt',
        facts: {
          model: model ?? conventions.model,
          modelNamedBy: model === null ? 'user' : 'file',
          provider: label('provider'),
          modelVersion: label('modelVersion'),
          source: label('source'),
          status,
          statusDetail: status === 'error' ? asText(restNamed(row, ERROR)) || null : null,
          createdAt: row.read('createdAt', (text) => readDate(text, conventions.dateOrder)),
          runSeed: whole('runSeed', Number.MIN_SAFE_INTEGER),
          latencyMs: amount('latencyMs') ?? (seconds === null ? null : Math.round(seconds * 1e6) / 1e3),
          costUsd: amount('costUsd'),
          inputTokens: whole('inputTokens', 0),
          outputTokens: whole('outputTokens', 0),
          toolCalls: chat && countToolCalls(chat),
          reviewerNote: prose(row, 'reviewerNote') || null,
        },
        output: output ?? (chat && lastAnswer(chat)),
        patch: row.read('patch', () => prose(row, 'patch')),
        steps: chat ?? exchange(prompt, output),
        ledger:
          earned === null
            ? null
            : importedLedger('score', earned, `The table says: ${evidence.join(', ')}.`, passed ?? undefined),
        metadata: row.rest,
      },
    ],
  }
}

const ERROR = /^(error|exception)(message|msg|text|details?|type)?$|^statusdetail$/
const FULL_MARKS = /^(max(imum)?|possible)(score|points)$|^(score|points)(max|possible)$|^outof$/

function restNamed({ rest }: ResultsRow, name: RegExp): unknown {
  return Object.entries(rest).find(([header]) => name.test(headerKey(header)))?.[1]
}

/** What the row's score is out of, where a column says. */
export function fullMarksIn(row: ResultsRow): number | null {
  const marks = Number(asText(restNamed(row, FULL_MARKS)).replace(',', '.'))
  return marks > 0 ? marks : null
}

export function readScore(text: string, raw: unknown, given: ScoreScale): number {
  const scale = text.endsWith('%') ? 100 : given
  const score = scoreOn(scale, typeof raw === 'number' ? raw : readNumber(text, 'decimal'))
  if (score === null) throw new BadInput(`must be from ${endsOf(scale).join(' to ')}`)
  return score
}

/** The delimiter's usual decimal mark is assumed for tokens and milliseconds, but not for seconds or a cost: $1.250 must not become $1250. */
function markFor(
  column: ResultColumn,
  text: string,
  { decimalMark, usualMark }: Conventions,
): DecimalMark | null {
  return (
    decimalMark ??
    ((column !== 'costUsd' && column !== 'latencySeconds') || text.includes(usualMark) ? usualMark : null)
  )
}

/** JSON numbers past 2^53 are rounded when they are parsed, which would make two ids one. */
function refuseRounded(row: ResultsRow, column: ResultColumn): void {
  const raw = row.raw(column)
  if (typeof raw === 'number' && Math.abs(raw) > Number.MAX_SAFE_INTEGER)
    throw new BadInput(`${column} is a number too long to read exactly. Put it in quotes.`)
}

/** "None" and "N/A" can be a task's or a model's real name. */
function nameIn(row: ResultsRow, column: ResultColumn): string | null {
  if (typeof row.raw(column) === 'object') throw new BadInput(`${column} must be text.`)
  return prose(row, column)?.trim() || null
}

function prose(row: ResultsRow, column: ResultColumn): string | null {
  const raw = row.raw(column)
  if (raw === undefined) return null
  return typeof raw === 'string' ? raw.replaceAll('\r\n', '\n') : JSON.stringify(raw)
}

function readMessages(text: string, raw: unknown): StepDraft[] {
  try {
    const messages = typeof raw === 'string' ? parseJson(text) : raw
    if (!Array.isArray(messages)) throw new BadInput('It is not a list.')
    return messages.map(chatStep)
  } catch (error) {
    throw error instanceof BadInput ? new BadInput(`is not an OpenAI chat array. ${error.message}`) : error
  }
}

function exchange(prompt: string | null, output: string | null): StepDraft[] {
  const steps: StepDraft[] = prompt === null ? [] : [{ role: 'user', text: prompt }]
  return output === null ? steps : [...steps, { role: 'assistant', text: output }]
}

function inRange(value: number, least: number): number {
  if (value < least) throw new BadInput('must not be negative')
  if (!(value <= Number.MAX_SAFE_INTEGER)) throw new BadInput('is too large')
  return value
}

function wholeNumber(value: number): number {
  if (!Number.isInteger(value)) throw new BadInput('must be a whole number')
  return value
}
