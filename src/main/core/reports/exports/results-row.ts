import type { StepDraft } from '#core/benchmark/traces/part.ts'
import { asText } from '#core/lib/documents/loose.ts'
import type { TraceRecord } from '#core/sources/importers/holdfast/record.ts'
import { foldRecord, RECORD_COLUMN } from '#core/sources/importers/holdfast/results-row.ts'
import type { Json } from '#shared/model/json.ts'
import { RESULT_COLUMNS } from '#shared/model/results-table.ts'

const WRITTEN = RESULT_COLUMNS.filter((column) => column !== 'latencySeconds')

export const EXPORTED_COLUMNS = [...WRITTEN, 'outcome', 'grades', 'notes', RECORD_COLUMN] as const

export type ExportedRow = Record<(typeof EXPORTED_COLUMNS)[number], Json | TraceRecord>

export function rowOf(
  record: TraceRecord,
  reviews: Pick<ExportedRow, 'outcome' | 'grades' | 'notes'>,
): ExportedRow {
  const { facts, score, passed, output, patch, steps } = foldRecord(record.parts)
  const known: Record<string, unknown> = {
    ...facts,
    ...record.task,
    task: record.task.id,
    traceId: record.traceId,
    score,
    passed,
    output,
    patch,
    messages: steps?.map(messageOf),
  }
  return {
    ...Object.fromEntries(WRITTEN.map((column) => [column, known[column] ?? null])),
    ...reviews,
    [RECORD_COLUMN]: record,
  } as ExportedRow
}

function messageOf({ role, text, toolCalls, toolCallId }: StepDraft): object {
  const calls = toolCalls?.map(({ id, name, input }) => ({
    id,
    type: 'function',
    function: { name, arguments: asText(input) },
  }))
  return { role, content: text, tool_calls: calls, tool_call_id: toolCallId }
}
