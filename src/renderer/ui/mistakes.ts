import { HoldfastError } from '#shared/api/result.ts'
import type { Mistake } from '#shared/api/tasks.ts'
import { isRecord } from '#shared/model/json.ts'

const FIELD_NAMES: Record<string, string> = { task: 'Task id', baseUrl: 'Base URL' }

/** A form's mistakes, each under the name of its field and not its path. Those in a file keep their paths. */
export function describeFailure(error: Error): string {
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
