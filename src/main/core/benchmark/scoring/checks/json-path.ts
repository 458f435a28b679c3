import type { Answer } from '../answer.ts'
import { type CheckResult, quoted, written } from '../check-type.ts'

export const path = written.optional().describe('Such as steps[0].name. Without it, the whole JSON value')

export const PATH_FIELD = { name: 'path', label: 'Path', kind: 'text' } as const

export function subjectOf(at: string | undefined): string {
  return at || 'The JSON'
}

/** Decides on the value at one path, and on nothing else in the answer. */
export function decideAt(
  answer: Answer,
  at: string | undefined,
  test: (value: unknown) => boolean,
): CheckResult {
  const found = answer.at(at)
  if (found.kind === 'absent') return { met: false, evidence: found.evidence, span: found.span }
  return { met: test(found.value), evidence: `${subjectOf(at)} is ${quoted(found.value)}.`, span: found.span }
}
