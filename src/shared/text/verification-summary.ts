import type {
  AnsweredChallenge,
  DisclosedTrace,
  KeptBrief,
  RecomputedResults,
  Verification,
} from '../api/briefs.ts'
import { RESULT_LABELS, resultOf } from '../model/trace.ts'
import { counted, sentences, showScore } from './display.ts'
import { narrowingSentence } from './verdicts.ts'

export function verificationSummary(verification: Verification): string {
  return [verdict(verification), verification.statement].filter(Boolean).join('\n')
}

function verdict({ ok, kind, signer, signerConfirmed }: Verification): string {
  if (!ok) return `This ${kind} does not verify. Don't rely on it, and ask its sender for a fresh copy.`
  if (signerConfirmed) return `Verified: the ${kind} is intact, and signed by ${signer?.fingerprint}.`
  return `The ${kind} is intact, but the signer is unconfirmed: it is signed by ${signer?.fingerprint}. Compare that with the fingerprint that its sender gave you.`
}

export function traceHeadline(trace: DisclosedTrace): string {
  const score = trace.score === null ? '' : `, with a score of ${showScore(trace.score)}`
  return `${trace.model ?? 'An unknown model'}, trace ${trace.digest.slice(0, 12)}: ${RESULT_LABELS[resultOf(trace)].toLowerCase()}${score}`
}

export function answerSummary({
  out,
  task,
  traces,
  sealed,
  exposed,
  alsoExposed,
}: AnsweredChallenge): string {
  return sentences(
    `Wrote ${out}, which holds the task ${task} and ${counted(traces, 'trace')}. Only the buyer's key opens it.`,
    !sealed && 'A version of the task is in no seal, so it goes without a proof.',
    exposed && "It is recorded as an exposure, and the task's retirement is proposed.",
    alsoExposed.length > 0 && `Exposed with it, and proposed for retirement: ${alsoExposed.join(', ')}.`,
  )
}

/** Empty for a brief that no correction touches. */
export function lineage({ supersedes, supersededBy }: KeptBrief): string {
  return sentences(
    supersedes !== null && `Corrects brief ${supersedes}.`,
    supersededBy !== null && `Superseded by brief ${supersededBy}.`,
  )
}

export function resultsCaption({ format, status, choice, narrowed }: RecomputedResults): string {
  return sentences(
    `Recomputed by the method of format ${format}. Status: ${status}. First choice: ${choice ?? 'none'}.`,
    narrowed && narrowingSentence(narrowed),
  )
}
