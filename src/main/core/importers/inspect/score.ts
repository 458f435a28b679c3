import { excerpt } from '#shared/display.ts'
import type { Json } from '#shared/json.ts'
import type { PartDraft } from '../../traces/part.ts'
import { importedLedger } from '../importer.ts'
import { recordOf, textOf } from '../loose.ts'

const NAMED_VALUES = new Map(Object.entries({ c: 1, p: 0.5, i: 0, n: 0, yes: 1, no: 0, true: 1, false: 0 }))

/** The first scorer decides. Any others are kept as metadata. */
export function verdictOf(
  sample: Record<string, unknown>,
  firstScorer: string | null,
  warn: (message: string) => void,
): PartDraft | null {
  // Version 1 logs have one unnamed score.
  const scores =
    sample.score && !sample.scores ? { [firstScorer ?? 'score']: sample.score } : recordOf(sample.scores)
  const names = Object.keys(scores)
  if (names.length === 0) return null
  const scorer = firstScorer ?? (names[0] as string)
  const { value = null, answer, explanation } = recordOf(scores[scorer])
  const fraction = fractionOf(value)
  const written = typeof value === 'string' ? value : JSON.stringify(value)
  if (names.length > 1)
    warn(`It has several scorers. "${scorer}" decides the score; the others are kept as metadata.`)
  if (fraction === null && value !== null) {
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
      fraction === null ? null : importedLedger(scorer, fraction * 100, evidence.filter(Boolean).join('\n')),
    metadata: Object.fromEntries(
      undecided.map((name) => [`score: ${name}`, (recordOf(scores[name]).value ?? null) as Json]),
    ),
  }
}

/** `null` for NaN, and for any value whose scale the log doesn't state. */
function fractionOf(value: unknown): number | null {
  const text = typeof value === 'object' ? '' : String(value).trim().toLowerCase()
  const number = NAMED_VALUES.get(text) ?? (text === '' ? Number.NaN : Number(text))
  return number >= 0 && number <= 1 ? number : null
}
