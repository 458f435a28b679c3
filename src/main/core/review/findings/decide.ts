import { addFindingDecision, listFindings, putFinding } from '#core/benchmark/traces/findings.ts'
import { requireTrace } from '#core/benchmark/traces/list.ts'
import { readSteps } from '#core/benchmark/traces/read.ts'
import { isScanned, questionsOf } from '#core/benchmark/traces/scans.ts'
import { refreshResult } from '#core/benchmark/traces/store.ts'
import { asText } from '#core/lib/documents/loose.ts'
import type { WriteDb } from '#core/storage/database/database.ts'
import { readOwner } from '#core/storage/vault/owner.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { FindingState } from '#shared/model/finding.ts'
import { BUILT_IN_KINDS } from '#shared/model/finding.ts'
import { excerpt } from '#shared/text/display.ts'
import { LONGEST_QUOTE } from './rules/rule.ts'
export function decideFindings(tx: WriteDb, ids: string[], state: FindingState): { decided: number } {
  const findings = [...new Set(ids)].map((id) => {
    const [finding] = listFindings(tx, { finding: id })
    if (!finding) throw new HoldfastError('not-found', `There is no finding "${id}" in this vault.`)
    return finding
  })
  for (const { traceId, kind } of findings.filter((each) => each.state !== state)) {
    const { ref } = requireTrace(tx, traceId)
    addFindingDecision(tx, ref, kind, state, readOwner(tx).fingerprint)
    refreshResult(tx, ref)
  }
  return { decided: findings.length }
}

/** Confirming a kind that nothing flagged adds a finding. */
export function markTrace(tx: WriteDb, { traceId, kind, state, step, note }: Params<'findings.mark'>): null {
  const { ref, suite } = requireTrace(tx, traceId)
  const [found] = listFindings(tx, { traceRef: ref, kind })
  const kinds = [...BUILT_IN_KINDS, ...questionsOf(tx, suite).map((each) => each.kind)]
  if (!found && !kinds.includes(kind) && !isScanned(tx, ref, kind))
    throw new HoldfastError('bad-input', `There is no kind "${kind}". There are: ${kinds.join(', ')}.`)
  if (!found && state === 'confirmed') {
    const [cited] = step ? readSteps(tx, traceId, step - 1, 1).items : []
    if (step && !cited) throw new HoldfastError('bad-input', `The trace has no step ${step}.`)
    const quote = excerpt(
      cited?.toolCalls?.[0] ? asText(cited.toolCalls[0].input) : (cited?.text ?? ''),
      LONGEST_QUOTE,
    )
    putFinding(tx, ref, kind, 'reviewer', {
      step: step ?? null,
      quote,
      cause: note || 'Added by a reviewer.',
    })
  }
  if (found?.state !== state) addFindingDecision(tx, ref, kind, state, readOwner(tx).fingerprint)
  refreshResult(tx, ref)
  return null
}
