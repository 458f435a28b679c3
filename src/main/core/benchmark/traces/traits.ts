import { type Ledger, type Tally, tally, withHeldPoints, withoutReviewer } from '#shared/model/ledger.ts'
import { SCRIPTED } from '#shared/model/trace.ts'
import { type Folded, fold, type SlottedPart, summaryColumns } from './fold.ts'
import { byJudge, type Judged } from './judged.ts'
import type { PartOrigin } from './parts.ts'
import { isScripted } from './parts.ts'

export type SourcedPart = SlottedPart & { origin: PartOrigin }

/**
 * Facts from a trace's parts that the leaderboard, the controls and briefs read. No list filters by them, so they
 * share one column.
 */
export interface Traits {
  provider?: string
  modelVersion?: string
  settings?: string
  /** Which of a pinned seed and temperature its model ran without. */
  notSent?: ('seed' | 'temperature')[]
  /** The version of the agent that the model worked through. */
  agent?: string
  /** It came in a log that holds one run. */
  logged?: true
  class?: string
  source?: string
  /** Scripted or synthetic. */
  synthetic?: true
  cutOff?: true
  /** It was imported with a reviewer's note. */
  noted?: true
  /** Where a judge decided part of it. */
  judged?: Judged
  /** Its result without reviewers, where any of them decided a row of its ledger. */
  automatic?: Pick<Tally, 'score' | 'passed'>
  /** Tests, a stated pass mark or an imported verdict say what a pass is. */
  passDefined?: true
  /** The version of its task whose checks made its ledger. */
  scoredVersion?: number
}

/** A metadata key of a run's trace. */
export const NOT_SENT = 'not sent, as the model takes none'

export function traitColumns(
  parts: SourcedPart[],
  { facts, scoredBy }: Folded<SlottedPart> = fold(parts),
): { attempted_at: string | null; traits: string } {
  const ledger = scoredBy?.part.ledger
  const format = parts[0]?.origin.format
  const label = (name: string): string | undefined =>
    parts.map(({ part }) => part.metadata?.[name]).findLast((each) => typeof each === 'string')
  const traits: Traits = {
    provider: facts.provider ?? undefined,
    modelVersion: facts.modelVersion ?? undefined,
    settings: facts.settings ?? undefined,
    notSent: format === 'run' ? (parts[0]?.part.metadata?.[NOT_SENT] as Traits['notSent']) : undefined,
    // Harbor's trials and trajectories name their agent and its version as their source.
    agent:
      label('agentVersion') ??
      (((format === 'harbor-result' || format === 'atif') && facts.source) || undefined),
    logged: format?.startsWith('inspect') || undefined,
    class: label('class'),
    source: facts.source ?? undefined,
    synthetic: isSynthetic(parts, facts.model, facts.source) || undefined,
    cutOff: facts.endedBy === 'token-limit' || undefined,
    noted: facts.reviewerNote !== null || undefined,
    judged: ledger && byJudge(ledger),
    automatic: ledger && automaticResult(ledger),
    passDefined: (ledger && definesPass(ledger)) || undefined,
    scoredVersion: ledger?.scoredWith?.taskVersion,
  }
  return { attempted_at: facts.createdAt, traits: JSON.stringify(traits) }
}

function automaticResult(ledger: Ledger): Traits['automatic'] {
  if (!ledger.rows.some((row) => row.decidedBy === 'reviewer' && row.earned !== null)) return undefined
  const { score, passed } = tally({ ...ledger, rows: withHeldPoints(ledger.rows.map(withoutReviewer)) })
  return { score, passed }
}

function definesPass({ verdict, passMark, rows }: Ledger): boolean {
  return verdict !== undefined || passMark !== undefined || rows.some(({ required }) => required)
}

/** Every column of the `traces` table that follows from a trace's parts. */
export function summedUp(parts: SourcedPart[]): Record<string, string | number | null> {
  const folded = fold(parts)
  return Object.assign(summaryColumns(folded), traitColumns(parts, folded))
}

const SYNTHETIC = /(?<![a-z]|non-|not )(synthetic|scripted)(?![a-z])/i

function isSynthetic(parts: SourcedPart[], model: string | null, source: string | null): boolean {
  const isFlagged = parts.some(({ part }) =>
    Object.entries(part.metadata ?? {}).some(([name, value]) =>
      /^(synthetic|scripted)$/i.test(name)
        ? /^(true|yes|1)$/i.test(String(value))
        : name === 'class' && SYNTHETIC.test(String(value)),
    ),
  )
  return (
    isFlagged || isScripted(parts) || Boolean(model?.startsWith(SCRIPTED)) || SYNTHETIC.test(source ?? '')
  )
}

export const SUMMED_UP: string[] = Object.keys(summedUp([]))
