import { openDocument } from '#core/lib/documents/document.ts'
import type { DocumentRecord } from '#core/lib/documents/json-document.ts'
import { asText } from '#core/lib/documents/loose.ts'
import type { ByteSource } from '#core/lib/documents/source.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import { unguardCell } from '#core/lib/tables/formulas.ts'
import { openTable } from '#core/lib/tables/open-table.ts'
import { headerKey, oneOf, rowReader } from '#core/lib/tables/row.ts'
import { label } from '#shared/api/method.ts'
import { MAX_NOTE_LENGTH, type Outcome } from '#shared/model/grade.ts'

const REQUIRED = ['traceId', 'reviewer', 'outcome'] as const
const readRow = rowReader([...REQUIRED, 'note', 'forBuyer', 'failureReason', 'final'])

export interface GradeRow {
  traceId: string
  reviewer: string
  outcome: Outcome
  note: string | null
  forBuyer: boolean | null
  failureReason: string | null
  final: boolean
}

const outcome = oneOf<Outcome>([
  ['accepted', 'accepted accept pass passed yes'],
  ['accepted-with-review', 'accepted-with-review acceptedwithreview acceptwithreview'],
  ['partial', 'partial'],
  ['rejected', 'rejected reject fail failed no'],
])

const flag = oneOf([
  [true, 'true yes y 1'],
  [false, 'false no n 0'],
])

export async function openGradeRows(
  file: string,
  bytes: ByteSource,
  sheet: string | undefined,
  warn: (message: string) => void,
): Promise<AsyncIterable<DocumentRecord>> {
  const isHeader = (names: string[]): boolean =>
    REQUIRED.every((column) => names.some((name) => headerKey(name) === headerKey(column)))
  const table = await openTable(await openDocument(file, bytes), { isHeader, sheet, warn })
  if (table) return table.items()
  throw new BadInput(
    'Grades need a header row with the columns "trace id", "reviewer" and "outcome".',
    'line 1',
  )
}

export function readGradeRow(record: unknown): GradeRow {
  const row = readRow(record)
  // Read raw: "None" is a fine note, and "Nan" a name.
  const text = (column: Parameters<typeof row.raw>[0]): string =>
    unguardCell(asText(row.raw(column))).toWellFormed()
  const line = (column: 'traceId' | 'reviewer' | 'failureReason'): string => {
    const checked = label.safeParse(text(column))
    if (checked.success) return checked.data
    throw new BadInput(`${column}: ${checked.error.issues[0]?.message}.`)
  }
  const traceId = line('traceId')
  const reviewer = line('reviewer')
  const given = row.read('outcome', outcome)
  if (!given) throw new BadInput('It gives no outcome.')
  const note = text('note').replace(/\r\n?/g, '\n')
  if (note.length > MAX_NOTE_LENGTH)
    throw new BadInput(`Its note is longer than ${MAX_NOTE_LENGTH} characters.`)
  return {
    traceId,
    reviewer,
    outcome: given,
    note: note.trim() ? note : null,
    forBuyer: row.read('forBuyer', flag),
    failureReason: row.read('failureReason', () => line('failureReason')),
    final: row.read('final', flag) ?? false,
  }
}
