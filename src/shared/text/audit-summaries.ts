import type { IssuedDossier, ProposedRun } from '../api/audit.ts'
import type { RevisionComparison } from '../model/audit.ts'
import { counted, sentences, showScore, UNKNOWN } from './display.ts'
import { estimateSummary } from './run-summaries.ts'

export function proposalSummary({ traces, models, estimate }: ProposedRun): string {
  const judge = estimate.models.find(({ isJudge }) => isJudge)?.model
  const plan = `${counted(traces, 'trace')} of ${models.join(', ')}${judge ? `, judged by ${judge}` : ''}.`
  return [`${plan} ${estimateSummary(estimate)}`, ...estimate.warnings].join('\n')
}

export function dossierSummary({ out, links, exposed, fingerprint }: IssuedDossier): string {
  return sentences(
    `Wrote the dossier, with a chain of ${counted(links, 'link')}, to ${out}.`,
    exposed && 'It is recorded as an exposure.',
    `Give its reader your fingerprint by another route: ${fingerprint}`,
  )
}

export function showChange({ before, after }: RevisionComparison['models'][number]): string {
  return before === null || after === null
    ? UNKNOWN
    : `${after > before ? '+' : ''}${showScore(after - before)}`
}
