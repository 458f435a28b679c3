import { fold } from '#core/benchmark/traces/fold.ts'
import type { Part, PartDraft } from '#core/benchmark/traces/part.ts'
import { asText } from '#core/lib/documents/loose.ts'
import { parseJson } from '#core/lib/documents/parse-json.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import { unguardCell } from '#core/lib/tables/formulas.ts'
import { excerpt } from '#shared/text/display.ts'
import type { IncomingTrace } from '../importer.ts'
import { readPassed, readResultsRow, readScore } from '../table/results-row.ts'
import { traceOfRecord } from './record.ts'

/** Holds the whole trace. The other columns are for people and other programs to read. */
export const RECORD_COLUMN = 'holdfast'
/** A record as its parts add up. */
export function foldRecord(
  parts: PartDraft[],
  options?: Parameters<typeof fold>[1],
): ReturnType<typeof fold> & Pick<PartDraft, 'output' | 'patch' | 'steps'> {
  // Only whether a part has a piece matters to the fold, not the form that the piece takes.
  const folded = fold(
    parts.map((part) => ({ slot: part.slot, part: part as unknown as Part })),
    options,
  )
  const piece = <Name extends 'output' | 'patch' | 'steps'>(name: Name): PartDraft[Name] =>
    (folded.holder(name)?.part as unknown as PartDraft | undefined)?.[name]
  return { ...folded, output: piece('output'), patch: piece('patch'), steps: piece('steps') }
}

/**
 * The embedded record is what is imported. A row whose other cells were edited is refused, so that the edit isn't
 * dropped unnoticed.
 */
export function traceOfExportedRow(cells: Record<string, unknown>): IncomingTrace {
  const written = cells[RECORD_COLUMN]
  const incoming = traceOfRecord(typeof written === 'string' ? recordIn(written) : written)
  const row = readResultsRow(cells)
  // An export of an earlier release has each status as its source gave it.
  const asStated = row.raw('status') === foldRecord(incoming.parts, { asStated: true }).facts.status
  const { facts, score, passed } = foldRecord(incoming.parts, { asStated })
  const stated = row.read('score', (text, raw) => readScore(text, raw, 100))
  const differs = (
    column: 'task' | 'model' | 'status' | 'split',
    value: string | null | undefined,
  ): boolean =>
    row.raw(column) !== undefined &&
    ![asText(row.raw(column)), unguardCell(asText(row.raw(column)))].includes(value ?? '')
  const edits = {
    task: differs('task', incoming.task.id),
    model: differs('model', facts.model),
    status: differs('status', facts.status),
    split: differs('split', incoming.task.split),
    score: stated !== null && (score === null || Math.abs(stated - score) > 0.005),
    passed: (row.read('passed', readPassed) ?? passed) !== passed,
  }
  const [edited] = Object.entries(edits).find(([, isEdited]) => isEdited) ?? []
  if (!edited) return incoming
  throw new BadInput(
    `Its ${edited} "${excerpt(asText(row.raw(edited as keyof typeof edits)), 40)}" is not what its column "${RECORD_COLUMN}" holds. To import edited rows, delete that column.`,
  )
}

function recordIn(cell: string): unknown {
  try {
    return parseJson(cell)
  } catch {
    throw new BadInput(
      `Its column "${RECORD_COLUMN}" is cut short, as a spreadsheet cuts a long cell. Import the file as it was exported, or delete that column.`,
    )
  }
}
