import type { Exported } from '../api/exports.ts'
import { counted } from './display.ts'

export function exportSummary(
  { out, written, holdouts, holdoutsLeftOut, leftOut, tracesWithheld }: Exported,
  noun: 'trace' | 'task' | 'model',
): string {
  return [
    `Wrote ${counted(written, noun)} to ${out}, which is not encrypted.`,
    holdouts > 0 && `${counted(holdouts, 'holdout is', 'holdouts are')} now recorded as exposed.`,
    holdoutsLeftOut > 0 &&
      `Left out ${noun === 'trace' ? `${counted(holdoutsLeftOut, 'trace')} of holdouts` : counted(holdoutsLeftOut, 'holdout')}.`,
    leftOut.length > 0 && `Left out ${counted(leftOut.length, 'task')} that the format can't carry.`,
    tracesWithheld > 0 &&
      `Withheld ${counted(tracesWithheld, 'trace')} for quoting a holdout that is not included.`,
  ]
    .filter(Boolean)
    .join('\n')
}
