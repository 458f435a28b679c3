import type { Agreement, Calibration, Dispute, JudgeError } from '../model/agreement.ts'
import { OUTCOME_LABELS } from '../model/grade.ts'
import { counted, showInterval, showRate } from './display.ts'

/** What the reviewers said instead. */
export function correctionOf({ judgeSaidMet, basis, reviewers }: JudgeError): string {
  const source = basis === 'mark' ? 'as marked by' : 'going by the outcome from'
  return `${judgeSaidMet ? 'Not met' : 'Met'}, ${source} ${reviewers.join(', ')}`
}

export function showCoefficient(value: number | null): string {
  return value === null ? 'undefined' : value.toFixed(3).replace(/^-(?=0\.000$)/, '')
}

export function undefinedCaveat({ pairs }: Agreement): string[] {
  return pairs.some((pair) => pair.kappa === null)
    ? [
        'A coefficient is undefined where every grade is the same outcome, since chance alone would then agree.',
      ]
    : []
}

export function disputeState({ final, checks }: Dispute): string {
  const decided = final
    ? `Final: ${OUTCOME_LABELS[final.outcome]}, decided by ${final.decidedBy}`
    : 'Awaits a final grade'
  return checks > 0 ? `${decided}; marks differ on ${counted(checks, 'check')}` : decided
}

export function calibrationSummary({ items, raw, interval, kappa }: Calibration): string {
  return items === 0
    ? 'None of its verdicts can be compared yet.'
    : `Agrees with the reviewers on ${showRate(raw)} of ${counted(items, 'verdict')} (95% interval ${showInterval(interval)}); kappa ${showCoefficient(kappa)}.`
}

export function agreementSummary({ items, raw }: Agreement): string {
  return items === 0
    ? 'No trace has grades from two reviewers yet.'
    : `Reviewers gave the same outcome in ${showRate(raw)} of comparisons, over ${counted(items, 'trace')} with two or more grades.`
}

export function calibrationCaveats({ items, sampled, leftOut }: Calibration): string[] {
  return [
    sampled < items &&
      `${sampled} of these ${counted(items, 'verdict')} came from a random sample, so the rates may not hold for the whole suite.`,
    leftOut > 0 &&
      `${counted(leftOut, 'verdict')} left out: the reviewers are split, or another check could explain their outcome.`,
  ].filter((caveat) => caveat !== false)
}
