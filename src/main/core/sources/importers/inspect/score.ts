import type { PartDraft } from '#core/benchmark/traces/part.ts'
import { dig, recordOf, textOf } from '#core/lib/documents/loose.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import type { Json } from '#shared/model/json.ts'
import { isRecord } from '#shared/model/json.ts'
import { type ScoreScale, scoreOn } from '#shared/model/score-scale.ts'
import { excerpt } from '#shared/text/display.ts'
import { type ImportContext, importedLedger } from '../importer.ts'

const NAMED_VALUES = new Map(
  Object.entries({ c: 100, p: 50, i: 0, n: 0, yes: 100, no: 0, true: 100, false: 0 }),
)

/** The first scorer decides. Any others are kept as metadata. */
export function verdictOf(
  sample: Record<string, unknown>,
  firstScorer: string | null,
  scale: ScoreScale | null,
  warn: ImportContext['warn'],
): PartDraft | null {
  const { scores, scorer } = scoresOf(sample, firstScorer)
  const names = Object.keys(scores)
  if (names.length === 0) return null

  const { value = null, answer, explanation } = recordOf(scores[scorer])
  const score = scoreOf(value, scale)
  const written = typeof value === 'string' ? value : JSON.stringify(value)
  if (isRecord(value)) {
    warn({
      message: `The score "${scorer}" has several values, so its traces are unscored: ${Object.keys(value)
        .map((key) => `${scorer}.${key}`)
        .join(', ')}.`,
      remedy: { code: 'choose-scorer' },
    })
  } else if (!names.includes(scorer)) {
    warn(
      `Some samples have scores, but none from "${scorer}". Those traces are unscored. They have: ${names.join(', ')}.`,
    )
  } else if (score === null && numberOf(value) !== null) {
    warn({
      message: `The numbers of "${scorer}" do not run from 0 to 1, or fit the scale that was given, so their traces are unscored.`,
      remedy: { code: 'choose-score-scale' },
    })
  } else if (score === null && value !== null) {
    warn(`Some values of "${scorer}" are not a letter grade or a number. Those traces are unscored.`)
  }
  if (Object.keys(recordOf(sample.scores)).length > 1)
    warn({
      message: `It has several scorers. "${scorer}" decides the score; the others are kept as metadata.`,
      remedy: { code: 'choose-scorer' },
    })

  const evidence = [
    `Inspect scored it ${written}.`,
    textOf(answer) && `Answer: ${excerpt(String(answer), 200)}`,
    explanation !== answer && textOf(explanation),
  ]
  const undecided = names.filter((name) => name !== scorer || score === null)
  return {
    slot: 'verdict',
    facts: {},
    ledger: score === null ? null : importedLedger(scorer, score, evidence.filter(Boolean).join('\n')),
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
  const scorer = Object.hasOwn(scores, named) ? named : named.slice(named.lastIndexOf('/') + 1)

  // One key of an object-valued score is SCORER.KEY, or KEY alone. A score with only one key needs no choosing.
  const keyed = Object.entries(scores).flatMap(([name, score]) => {
    const values = Object.entries(recordOf(dig(score, 'value')))
    return values
      .filter(([key]) =>
        Object.hasOwn(scores, scorer)
          ? name === scorer && values.length === 1
          : [key, `${name}.${key}`].includes(scorer),
      )
      .map(([key, value]) => [`${name}.${key}`, { ...recordOf(score), value }] as const)
  })
  if (keyed.length > 1)
    throw new BadInput({
      message: `Several scores have "${scorer}": ${keyed.map(([name]) => name).join(', ')}.`,
      remedy: { code: 'choose-scorer' },
    })
  return keyed[0]
    ? { scores: { ...scores, ...Object.fromEntries(keyed) }, scorer: keyed[0][0] }
    : { scores, scorer }
}

/** `null` for NaN, and for any value whose scale isn't known. */
function scoreOf(value: unknown, scale: ScoreScale | null): number | null {
  const number = numberOf(value)
  if (number !== null) return scale === null ? null : scoreOn(scale, number)
  return typeof value === 'object' ? null : (NAMED_VALUES.get(String(value).trim().toLowerCase()) ?? null)
}

function numberOf(value: unknown): number | null {
  const number = typeof value === 'string' && value.trim() ? Number(value) : value
  return typeof number === 'number' && Number.isFinite(number) ? number : null
}
