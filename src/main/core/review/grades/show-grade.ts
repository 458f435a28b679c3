import { isShown } from '#core/benchmark/holdouts/mask.ts'
import { requireTrace, summaryOf } from '#core/benchmark/traces/list.ts'
import type { Context } from '#core/storage/features/context.ts'
import { type Grade, NO_DETAIL } from '#shared/model/grade.ts'
import { type GradeInput, saveGrade } from './save-grade.ts'

export function saveAndShow(context: Context, traceId: string, input: GradeInput): Grade {
  const { ref, suite } = requireTrace(context.db(), traceId)
  const grade = context.write((tx) => saveGrade(tx, ref, input))
  return asShown(grade, input, isShown(context, suite, summaryOf(context.db(), ref).task))
}

/** On a masked holdout only what was just typed comes back: a kept note, or a mark's question, may quote the task. */
export function asShown(grade: Grade, input: GradeInput, isRevealed: boolean): Grade {
  if (isRevealed) return grade
  return {
    ...grade,
    ...NO_DETAIL,
    note: input.note === undefined ? null : grade.note,
    failureReason: grade.failureReason,
    marks: [...(input.marks ?? []), ...(input.moreMarks ?? [])],
    evidenceSeen: input.evidenceSeen ?? [],
    excerpt: input.excerpt ?? null,
  }
}
