import { addFindingDecision, listFindings } from '#core/benchmark/traces/findings.ts'
import { requireTrace } from '#core/benchmark/traces/list.ts'
import { refreshResult } from '#core/benchmark/traces/store.ts'
import type { WriteDb } from '#core/storage/database/database.ts'
import { readOwner } from '#core/storage/vault/owner.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { FindingState } from '#shared/model/finding.ts'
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
