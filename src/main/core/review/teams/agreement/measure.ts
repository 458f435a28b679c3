import { ledgerOf } from '#core/benchmark/scoring/decide.ts'
import { requireSuite } from '#core/benchmark/tasks/suites.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { Output, Params } from '#shared/api/index.ts'
import { type Agreement, type Dispute, isOpen, type ReviewerPair } from '#shared/model/agreement.ts'
import { OUTCOMES } from '#shared/model/grade.ts'
import { calibrate, verdictsOn } from './calibration.ts'
import {
  addTo,
  agreedIn,
  cohensKappa,
  emptyConfusion,
  itemsIn,
  krippendorffsAlpha,
  sum,
} from './coefficients.ts'
import { disputeOver } from './disputes.ts'
import { byName, type GradedTrace, gradedTraces, type Opinion } from './opinions.ts'

export function measureAgreement(
  job: Job,
  { suite }: Params<'agreement.measure'>,
): Output<'agreement.measure'> {
  return job.vault.db.snapshot((db) => {
    const traces = gradedTraces(db, requireSuite(db, suite).id, job)
    const disputes = traces.flatMap((trace) => disputeOver(trace) ?? [])
    const verdicts = traces.flatMap((trace, done) => {
      job.progress({ label: 'Comparing judges', done, total: traces.length })
      return verdictsOn(trace, ledgerOf(db, trace.ref)?.rows ?? [])
    })
    return { agreement: agreementOf(traces, disputes), disputes, judges: calibrate(verdicts) }
  })
}

function agreementOf(traces: GradedTrace[], disputes: Dispute[]): Agreement {
  const units = traces.map(({ opinions }) => opinions).filter((opinions) => opinions.length > 1)
  const pairs = pairsIn(units)
  const compared = sum(pairs.map((pair) => pair.items))
  const byReviewer = Map.groupBy(
    traces.flatMap(({ opinions }) => opinions),
    (opinion) => opinion.reviewer,
  )
  const open = disputes.filter(isOpen).length
  return {
    items: units.length,
    raw: compared === 0 ? null : (100 * sum(pairs.map((pair) => agreedIn(pair.confusion)))) / compared,
    alpha: krippendorffsAlpha(
      units.map((opinions) => opinions.map(rating)),
      OUTCOMES.length,
    ),
    pairs,
    reviewers: [...byReviewer]
      .map(([name, own]) => ({
        name,
        grades: own.length,
        blind: own.filter((opinion) => opinion.blind).length,
        unsigned: own.filter((opinion) => !opinion.signed).length,
      }))
      .sort((a, b) => byName(a.name, b.name)),
    disputes: { open, decided: disputes.length - open },
  }
}

/** Each unit is in the order of its reviewers' names, so a pair is always met the same way round. */
function pairsIn(units: Opinion[][]): ReviewerPair[] {
  const pairs = new Map<string, Pick<ReviewerPair, 'a' | 'b' | 'confusion'>>()
  for (const opinions of units) {
    for (const [index, first] of opinions.entries()) {
      for (const second of opinions.slice(index + 1)) {
        const a = first.reviewer
        const b = second.reviewer
        const pair = pairs.get(`${a}\n${b}`) ?? { a, b, confusion: emptyConfusion(OUTCOMES.length) }
        pairs.set(`${a}\n${b}`, pair)
        addTo(pair.confusion, rating(first), rating(second))
      }
    }
  }
  return [...pairs.values()]
    .map(({ a, b, confusion }) => {
      const items = itemsIn(confusion)
      return {
        a,
        b,
        items,
        raw: (100 * agreedIn(confusion)) / items,
        kappa: cohensKappa(confusion),
        confusion,
      }
    })
    .sort((x, y) => byName(x.a, y.a) || byName(x.b, y.b))
}

function rating({ outcome }: Opinion): number {
  return OUTCOMES.indexOf(outcome)
}
