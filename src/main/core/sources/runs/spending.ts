import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import { showCost } from '#shared/text/display.ts'
import { costOf, type Model, type Usage } from '../providers/models.ts'

export interface Spending {
  /** Sets a call's expected cost aside. False if that could pass the cap. */
  reserve(guessUsd: number): boolean
  /** Returns what was charged. */
  settle(model: Model, guessUsd: number, usage: Usage | undefined): number
  save(tx: WriteDb): void
  capReason(): string
}

interface Totals {
  capUsd: number | null
  spentUsd: number | null
  chargedUsd: number
  unpricedCalls: number
}

export function spendingOf(db: ReadDb, run: number): Spending {
  const sql =
    'SELECT cap_usd AS capUsd, spent_usd AS spentUsd, charged_usd AS chargedUsd, unpriced_calls AS unpricedCalls FROM run_states WHERE run_ref = ?'
  const totals = db.get<Totals>(sql, run) as Totals
  let reserved = 0
  return {
    reserve(guessUsd) {
      if (totals.capUsd !== null && totals.chargedUsd + reserved + guessUsd > totals.capUsd) return false
      reserved += guessUsd
      return true
    },
    settle(model, guessUsd, usage) {
      reserved -= guessUsd
      if (!usage) return 0
      const cost = costOf(model.settings, usage)
      totals.chargedUsd += cost ?? guessUsd
      if (cost === null) totals.unpricedCalls += 1
      else totals.spentUsd = (totals.spentUsd ?? 0) + cost
      return cost ?? guessUsd
    },
    save: (tx) =>
      void tx.run(
        'UPDATE run_states SET spent_usd = @spentUsd, charged_usd = @chargedUsd, unpriced_calls = @unpricedCalls WHERE run_ref = @run',
        { ...totals, run },
      ),
    capReason: () =>
      `The next call could pass the spending cap of ${showCost(totals.capUsd)}. Resume with a higher cap.`,
  }
}
