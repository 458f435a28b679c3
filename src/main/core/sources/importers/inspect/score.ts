import type { PartDraft } from '#core/benchmark/traces/part.ts'
import { recordOf, textOf } from '#core/lib/documents/loose.ts'
import type { Json } from '#shared/model/json.ts'
import { excerpt } from '#shared/text/display.ts'
import { type ImportContext, importedLedger, percent } from '../importer.ts'

const NAMED_VALUES = new Map(Object.entries({ c: 1, p: 0.5, i: 0, n: 0, yes: 1, no: 0, true: 1, false: 0 }))

/** The first scorer decides. Any others are kept as metadata. */
export function verdictOf(
  sample: Record<string, unknown>,
  firstScorer: string | null,
  fullMarks: number | null,
  warn: ImportContext['warn'],
): PartDraft | null {
  const { scores, scorer } = scoresOf(sample, firstScorer)
  const names = Object.keys(scores)
  if (names.length === 0) return null
  const { value = null, answer, explanation } = recordOf(scores[scorer])
  const fraction = fractionOf(value, fullMarks)
  const written = typeof value === 'string' ? value : JSON.stringify(value)
  if (names.length > 1)
    warn({
      message: `It has several scorers. "${scorer}" decides the score; the others are kept as metadata.`,
      remedy: { code: 'choose-scorer' },
    })
  if (!names.includes(scorer)) {
    warn(`Some samples have scores, but none from "${scorer}". Those traces are unscored.`)
  } else if (fraction === null && numberOf(value) !== null) {
    warn({
      message: `The numbers of "${scorer}" do not run from 0 to 1, so their traces are unscored.`,
      remedy: { code: 'scale-to-100' },
    })
  } else if (fraction === null && value !== null) {
    warn(
      `Some values of "${scorer}" are not a letter grade or a number from 0 to 1. Those traces are unscored.`,
    )
  }
  const evidence = [
    `Inspect scored it ${written}.`,
    textOf(answer) && `Answer: ${excerpt(String(answer), 200)}`,
    explanation !== answer && textOf(explanation),
  ]
  const undecided = names.filter((name) => name !== scorer || fraction === null)
  return {
    slot: 'verdict',
    facts: {},
    ledger:
      fraction === null
        ? null
        : importedLedger(scorer, percent(fraction), evidence.filter(Boolean).join('\n')),
    metadata: Object.fromEntries(
      undecided.map((name) => [`score: ${name}`, (recordOf(scores[name]).value ?? null) as Json]),
    ),
  }
}

/** The deciding scorer's value, if it is a number. */
export function numberScored(sample: Record<string, unknown>, firstScorer: string | null): number | null {
  const { scores, scorer } = scoresOf(sample, firstScorer)
  return numberOf(recordOf(scores[scorer]).value)
}

function scoresOf(
  sample: Record<string, unknown>,
  firstScorer: string | null,
): { scores: Record<string, unknown>; scorer: string } {
  // Version 1 logs have one unnamed score.
  const scores =
    sample.score && !sample.scores ? { [firstScorer ?? 'score']: sample.score } : recordOf(sample.scores)
  const named = firstScorer ?? Object.keys(scores)[0] ?? ''
  // A header can name a scorer with its package, as PACKAGE/NAME, where the samples don't.
  return { scores, scorer: Object.hasOwn(scores, named) ? named : named.slice(named.lastIndexOf('/') + 1) }
}

/** `null` for NaN, and for any value whose scale isn't known. */
function fractionOf(value: unknown, fullMarks: number | null): number | null {
  const number = numberOf(value)
  if (number !== null) return fullMarks === null ? null : number / fullMarks
  return typeof value === 'object' ? null : (NAMED_VALUES.get(String(value).trim().toLowerCase()) ?? null)
}

function numberOf(value: unknown): number | null {
  const number = typeof value === 'string' && value.trim() ? Number(value) : value
  return typeof number === 'number' && Number.isFinite(number) ? number : null
}
