import { isBuiltIn } from '#shared/model/finding.ts'
import { showCount, showInterval, showRate } from '#shared/text/display.ts'
import { basisOf, kindLabel } from '#shared/text/findings.ts'
import { rateOf } from '../../findings/rates.ts'
import { aside, type Block, section, tableOf } from './blocks.ts'
import type { BriefContent } from './content.ts'

export function findings({ evidence }: BriefContent): Block[] {
  const rates = (evidence.findings ?? []).map(rateOf)
  const seen = new Set(rates.filter(({ rate }) => rate > 0).map(({ kind }) => kind))
  const table = tableOf(
    rates.filter(({ kind }) => seen.has(kind)),
    ['Behaviour', ({ kind }) => (isBuiltIn(kind) ? kindLabel(kind) : `${kind} (judged by a model)`)],
    ['Model', ({ model }) => model],
    ['Attempts read:', ({ scanned }) => showCount(scanned)],
    ['Rate:', ({ rate }) => showRate(rate)],
    ['95% interval:', ({ interval }) => showInterval(interval)],
    ['Basis', basisOf],
  )
  return section(
    'What the models did',
    2,
    table,
    aside(
      'Transcripts were scanned automatically. A rate is corrected where people reviewed a random sample of the flagged attempts and of the others.',
    ),
  )
}
