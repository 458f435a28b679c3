import { asText, recordOf, textOf } from '#core/lib/documents/loose.ts'
import { parseJson } from '#core/lib/documents/parse-json.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import { unguardCell } from '#core/lib/tables/formulas.ts'
import { readNumber } from '#core/lib/tables/numbers.ts'
import { headerKey, type Row, rowReader } from '#core/lib/tables/row.ts'
import { literalPattern } from '#shared/model/literal-pattern.ts'
import { excerpt } from '#shared/text/display.ts'
import { chatStep } from '../importers/chat.ts'
import { idFromText } from '../importers/importer.ts'
import { readSplit } from '../importers/table/results-row.ts'
import type { ListContext, ListedTask } from './listed-task.ts'

const LABELS = ['title', 'publicTitle', 'domain', 'category', 'difficulty', 'source'] as const
const CHECK_COLUMNS = {
  equals: 'value',
  contains: 'value',
  'not-contains': 'value',
  regex: 'pattern',
  judge: 'rubric',
  reviewer: 'criterion',
} as const
// Not 007 or a long row of digits, which are codes and must match as text.
const PLAIN_NUMBER = /^(?!(?:\D*\d){16})-?(0|[1-9]\d*|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?$/
const PROMPTS = ['prompt', 'input', 'question'] as const
const TARGETS = ['expectedOutput', 'target', 'expected', 'answer'] as const
const COLUMNS = [
  'id',
  'task',
  'split',
  'checks',
  'passMark',
  'choices',
  'metadata',
  ...LABELS,
  ...PROMPTS,
  ...TARGETS,
  ...(Object.keys(CHECK_COLUMNS) as (keyof typeof CHECK_COLUMNS)[]),
] as const
type TaskRow = Row<(typeof COLUMNS)[number]>

const readRow = rowReader(COLUMNS)

export function isTaskHeader(names: string[]): boolean {
  return names.length > 1 && names.some((name) => PROMPTS.includes(headerKey(name) as 'prompt'))
}

/** A row of a task list, or a sample of an Inspect dataset, whose input is the prompt and whose target is the expected output. */
export function tableTask(record: unknown, where: string, context: ListContext): ListedTask {
  const row = readRow(record)
  const first = (columns: readonly (typeof COLUMNS)[number][]): unknown =>
    columns.map(row.raw).find((value) => value !== undefined && value !== '')
  const unread = Object.keys(row.rest)
  if (unread.length > 0)
    context.warn({
      message: `These columns are not part of a task, and were not read: ${unread.join(', ')}.`,
      remedy: { code: 'read-column-as-another' },
    })
  const choices = listIn(row.raw('choices')).map(prose)
  const letters = choices.map((choice, index) => `${String.fromCharCode(65 + index)}) ${choice}`)
  const asked = promptOf(first(PROMPTS))
  const prompt =
    choices.length > 0 ? [asked, letters.join('\n'), 'Answer with the letter alone.'].join('\n\n') : asked
  const targets = [first(TARGETS) ?? []].flat().map((target) => letterOf(prose(target), choices))
  const metadata = recordOf(
    typeof row.raw('metadata') === 'string' ? row.read('metadata', parseJson) : row.raw('metadata'),
  )
  const own = ownChecks(row)
  return {
    where,
    fields: {
      id: prose(first(['id', 'task']) ?? '') || idFromText('', prompt).replace('/', 'task-'),
      ...Object.fromEntries(
        LABELS.map((label) => [label, row.read(label, prose) ?? textOf(metadata[label])]),
      ),
      split: row.read('split', readSplit) ?? context.options.split ?? null,
      prompt,
      expectedOutput: targets.join('\n') || null,
      passMark: row.read('passMark', readPassMark),
      checks: own.length > 0 ? own : targetChecks(targets, choices, context),
    },
    notCarried: [],
  }
}

function readPassMark(text: string): number {
  const mark = readNumber(text, 'decimal')
  if (mark > 0 && mark <= 1 && !text.endsWith('%'))
    throw new BadInput(
      'may be a share of 1, but a pass mark runs to 100. Write it as a percentage, with its % sign',
    )
  return mark
}

function prose(cell: unknown): string {
  return unguardCell(asText(cell)).replace(/\r\n?/g, '\n')
}

/** Where there are choices the model answers with a letter, so any other target could never be met. */
function letterOf(target: string, choices: string[]): string {
  const letters = choices.map((_, index) => String.fromCharCode(65 + index))
  if (choices.length === 0 || letters.includes(target.trim().toUpperCase())) return target
  // A number may be a choice's text, or its position from 0 or from 1.
  const mayBePosition = /^\d+$/.test(target.trim()) && Number(target) <= choices.length
  const letter = mayBePosition ? undefined : letters[choices.indexOf(target.trim())]
  if (letter) return letter
  throw new BadInput(
    `Its target "${excerpt(target, 40)}" must be the letter of a choice, from A to ${letters.at(-1)}.`,
  )
}

function listIn(cell: unknown): unknown[] {
  if (typeof cell !== 'string') return [cell ?? []].flat()
  if (cell.trimStart().startsWith('[')) return listIn(parseJson(cell))
  // As Inspect splits them.
  return cell
    .split(cell.includes(',') ? ',' : /\s+/)
    .map((each) => each.trim())
    .filter(Boolean)
}

function promptOf(input: unknown): string {
  if (!Array.isArray(input)) return prose(input)
  const [step, ...more] = input.map(chatStep)
  if (step?.role === 'user' && more.length === 0 && !step.images?.length) return step.text
  throw new BadInput(
    "Its input is a conversation or holds an image, and a task's prompt is one message of text.",
  )
}

function ownChecks(row: TaskRow): unknown[] {
  const listed = row.raw('checks')
  const inColumns = Object.entries(CHECK_COLUMNS).flatMap(([type, field]) => {
    const cell = row.raw(type as keyof typeof CHECK_COLUMNS)
    return cell === undefined || cell === '' ? [] : [{ type, [field]: prose(cell) }]
  })
  return [
    ...[(typeof listed === 'string' ? row.read('checks', parseJson) : listed) ?? []].flat(),
    ...inColumns,
  ]
}

/** A dataset says what the answer is, but leaves to its task's code how to compare. */
function targetChecks(targets: string[], choices: string[], { options, warn }: ListContext): object[] | null {
  const [target, ...others] = targets
  if (target === undefined) return null
  const oneOrAll = <Value>(values: Value[]): Value | Value[] =>
    others.length > 0 ? values : (values[0] as Value)
  if (choices.length > 0) return [{ type: 'choice', value: oneOrAll(targets), choices }]
  if (!options.check && targets.every((each) => PLAIN_NUMBER.test(each.trim())))
    return [{ type: 'number', value: oneOrAll(targets.map((each) => Number(each.replaceAll(',', '')))) }]

  const type = options.check ?? 'equals'
  if (!options.check)
    warn({
      message: 'It has no checks, so an answer must equal its target, in any case.',
      remedy: { code: 'choose-check' },
    })
  if (type === 'judge')
    return [
      {
        type,
        rubric: `The answer agrees with ${others.length > 0 ? 'one of these' : 'this'}: ${targets.join(' | ')}`,
      },
    ]
  if (others.length === 0) return [{ type, value: target, ignoreCase: true }]
  const any = `(?:${targets.map(literalPattern).join('|')})`
  return [{ type: 'regex', pattern: type === 'equals' ? `^\\s*${any}\\s*$` : any, flags: 'i' }]
}
