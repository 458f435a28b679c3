import { awaitsJudge, type Decision, type LedgerRow } from '#shared/model/ledger.ts'
import { endingOf, reclassified } from '../traces/ending.ts'
import { digestSteps, type Part } from '../traces/part.ts'

// What is left of an erased trace: every figure, so that erasing can't improve a model's standing, and no text.
// Each field that stays is named, so that one added later is erased by default.

/** Stands where text was, so that a trace which had a note is still known to have had one. */
export const ERASED = '[erased]'

/** The metadata that says what kind of model made a trace. */
const KEPT_METADATA = /^(class|synthetic|scripted)$/i

export function remnantOfPart({ facts, calls, steps, ledger, metadata }: Part, erasedAt: string): Part {
  const { statusDetail, reviewerNote, ...figures } = facts
  const kept = Object.entries(metadata ?? {}).filter(([name]) => KEPT_METADATA.test(name))
  return {
    facts: {
      ...figures,
      endedBy: endingOf(reclassified({ facts, calls })) ?? undefined,
      statusDetail: statusDetail ? ERASED : undefined,
      reviewerNote: reviewerNote ? ERASED : undefined,
    },
    steps: steps && { count: 0, digest: digestSteps([]), metFailure: steps.metFailure, images: [] },
    ledger: ledger && { ...ledger, rows: ledger.rows.map(remnantOfRow) },
    // Whatever shows or exports a trace's metadata then says so.
    metadata: { ...Object.fromEntries(kept), contentErasedAt: erasedAt },
  }
}

function remnantOfRow(row: LedgerRow): LedgerRow {
  const { check, description, component, weight, required, fromGrades, original, held } = row
  return {
    check,
    description,
    component,
    weight,
    required,
    fromGrades,
    ...remnantOfDecision(row),
    // A judge would be shown an empty answer, and fail it.
    ...(awaitsJudge(row) && { decidedBy: 'reviewer' as const }),
    held: held && { ...held, other: remnantOfDecision(held.other) },
    original: original && remnantOfDecision(original),
  }
}

function remnantOfDecision({ earned, decidedBy, fault, decider }: Decision): Decision {
  return { earned, decidedBy, fault, decider, evidence: ERASED }
}
