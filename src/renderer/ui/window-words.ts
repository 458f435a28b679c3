import { HoldfastError } from '#shared/api/result.ts'
import type { Mistake } from '#shared/api/tasks.ts'
import { isRecord } from '#shared/model/json.ts'

/** The core's advice names the flag that settles a matter. The window has a field for each of these. */
export const FLAG_PHRASES: [byCommand: string, inWindow: string][] = [
  ['with --scorer', 'with the option “Scorer”'],
  ['with --model', 'with the option “Model”'],
  ['with --sheet', 'with the option “Sheet”'],
  ['with --prompt', 'under “Prompt template”'],
  ['with --date-order dmy or mdy', 'with the option “Date order”'],
  ['with --score-scale 1 or --score-scale 100', 'with the option “Score scale”'],
  ['with --score-scale 100', 'with that “Score scale”'],
  ['Name others that stand for them with --column', 'Name others that stand for them under “Other headers”'],
  ['as another, use --column', 'as another, name it under “Other headers”'],
  ['; name others that stand for them with --column', '; name others that stand for them in the preview'],
  ['say which, as in --column', 'say which in the preview, as in'],
  ['--full-names ranks', 'The option “Rank by” ranks'],
  ['use --check contains or --check judge', 'change “An answer must”'],
  ['add --even-if-graded', 'tick the box here'],
  [' (by command, --include-holdouts --to NAME)', ''],
  [' or with "holdfast provider add … --allow-holdout"', ''],
  [' (--with-earlier-fixes)', ''],
  [' (--with-imported-notes)', ''],
  [' (--signer)', ''],
  [' (--key)', ''],
  [' (--brief)', ''],
]

export function inWindowWords(message: string): string {
  return FLAG_PHRASES.reduce((text, [byCommand, inWindow]) => text.replaceAll(byCommand, inWindow), message)
}

const FIELD_NAMES: Record<string, string> = { task: 'Task id', baseUrl: 'Base URL' }

/** A form's mistakes, each under the name of its field and not its path. Those in a file keep their paths. */
export function inFormWords(error: Error): string {
  const details = error instanceof HoldfastError ? error.details : undefined
  const isOfForm = (each: unknown): each is Mistake =>
    isRecord(each) && typeof each.field === 'string' && each.field !== '' && each.file === undefined
  return Array.isArray(details) && details.length > 0 && details.every(isOfForm)
    ? details.map(({ field, message }) => `${FIELD_NAMES[field] ?? fieldName(field)}: ${message}`).join('\n')
    : error.message
}

function fieldName(path: string): string {
  return path
    .replace(/^pins\./, '')
    .replace(/s?[.[](\d+)\]?/g, (_, index) => ` ${Number(index) + 1}`)
    .replaceAll('.', ', ')
    .replace(/(?<=[a-z])[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`)
    .replace(/^./, (first) => first.toUpperCase())
}
