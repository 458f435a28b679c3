import type { FindingState } from '../model/finding.ts'

const KIND_LABELS: Record<string, string> = {
  tampered: 'Tampered with the tests',
}

/** A question's kind is shown by the name that it was given. */
export function kindLabel(kind: string): string {
  return Object.hasOwn(KIND_LABELS, kind) ? (KIND_LABELS[kind] as string) : kind
}

export const STATE_LABELS: Record<FindingState, string> = {
  open: 'Open',
  confirmed: 'Confirmed',
  dismissed: 'Dismissed',
}
