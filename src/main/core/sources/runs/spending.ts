import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import { USUAL_MAX_OUTPUT } from '#shared/model/model-settings.ts'
import { showCost } from '#shared/text/display.ts'
import { costOf, type Model, worstCostOf } from '../providers/models.ts'
import type { HttpAttempt } from '../providers/wire/attempt.ts'
/** Room under the cap, held for one attempt at a call. */
export interface Reservation {
  /** Frees the room, and charges what was used. What may be billed and is not known is charged in full. */
  settle(usage: HttpAttempt['usage']): void
}

export interface Spending {
  isCapped: boolean
  /** `null` if there is too little left beside what other calls hold. */
  reserve(model: Model, usd: number): Reservation | null
  /** Waits for other calls to free enough. `null` if they never will. */
  awaitRoom(model: Model, usd: number): Promise<Reservation | null>
  /** What is held is saved as charged, since calls in flight are billed even if this process is killed. */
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
  const held = new Map<Reservation, number>()
  const heldUsd = (): number => held.values().reduce((sum, usd) => sum + usd, 0)
  let freed = Promise.withResolvers<void>()
  let neededUsd = 0

  function reserve(model: Model, usd: number): Reservation | null {
    if (totals.capUsd !== null && totals.chargedUsd + heldUsd() + usd > totals.capUsd) {
      neededUsd = usd
      return null
    }
    const reservation: Reservation = {
      settle(usage) {
        if (!held.delete(reservation)) return
        freed.resolve()
        freed = Promise.withResolvers()
        if (usage === null) return
        const cost = usage === 'unknown' ? null : costOf(model.settings, usage)
        totals.chargedUsd += cost ?? usd
        if (cost === null) totals.unpricedCalls += 1
        else totals.spentUsd = (totals.spentUsd ?? 0) + cost
      },
    }
    held.set(reservation, usd)
    return reservation
  }

  return {
    isCapped: totals.capUsd !== null,
    reserve,
    async awaitRoom(model, usd) {
      for (;;) {
        const reservation = reserve(model, usd)
        if (reservation || held.size === 0) return reservation
        await freed.promise
      }
    },
    save: (tx) =>
      void tx.run(
        'UPDATE run_states SET spent_usd = @spentUsd, charged_usd = @chargedUsd, unpriced_calls = @unpricedCalls WHERE run_ref = @run',
        { ...totals, chargedUsd: totals.chargedUsd + heldUsd(), run },
      ),
    capReason: () =>
      `The next call could pass the spending cap of ${showCost(totals.capUsd)}: a full answer could cost ${showCost(neededUsd)}, and ${showCost(Math.max(0, (totals.capUsd ?? 0) - totals.chargedUsd))} is left. Resume with a higher cap.`,
  }
}

// Most models count under 5,000 tokens for a picture, and a few small ones nearly ten times that.
const IMAGE_TOKENS = 50_000
const IMAGE = /"(?:data:image\/\w+;base64,|image\/\w+","data":")[^"]*/g

/** The most that sending a body can cost. A token is at least one byte. */
export function worstCaseOf({ settings }: Model, body: string, maxTokens = USUAL_MAX_OUTPUT): number {
  const inputTokens =
    Buffer.byteLength(body.replace(IMAGE, '')) + IMAGE_TOKENS * (body.match(IMAGE)?.length ?? 0)
  const answers = Number(/"(?:n|candidateCount)":(\d+)/.exec(body)?.[1] ?? 1)
  return worstCostOf(settings, inputTokens, maxTokens * Math.max(1, answers), body.includes('"ttl":"1h"'))
}
