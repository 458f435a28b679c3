import {
  type AuditFinding,
  FACTOR_NAMES,
  FACTORS,
  type Factor,
  type FactorName,
  qualityOf,
  type TaskAudit,
} from '#shared/model/audit.ts'
import { counted, showScore } from '#shared/text/display.ts'
import type { Measure } from './factors.ts'

type Assessment = Pick<TaskAudit, 'quality' | 'measured' | 'factors' | 'weakest' | 'verdict' | 'advice'>

const SOUND_FROM = 80
const USABLE_FROM = 60
// On less than this much of the weight, the figure says more about what is missing than about the task.
const LEAST_MEASURED = 60

export function assess(measures: Record<FactorName, Measure>, findings: AuditFinding[]): Assessment {
  const factors = Object.fromEntries(
    FACTOR_NAMES.map((name) => {
      const { score, reason } = measures[name]
      return [name, { score, weight: FACTORS[name].weight, reason }]
    }),
  ) as Record<FactorName, Factor>
  const known = FACTOR_NAMES.filter((name) => factors[name].score !== null)
  const scoreOf = (name: FactorName): number => Number(factors[name].score)
  // The sort is stable, so of two equal factors the heavier is the weakest.
  const [weakest = null] = known.filter((name) => scoreOf(name) < 100).sort((a, b) => scoreOf(a) - scoreOf(b))
  const quality = qualityOf(Object.values(factors))
  const measured = known.reduce((sum, name) => sum + FACTORS[name].weight, 0)
  const clauses = [
    `${standing(quality, measured, findings)}: quality ${showScore(quality)} on ${known.length} of ${FACTOR_NAMES.length} factors`,
    weakest && `weakest in ${weakest}`,
    findings.length > 0 && `with ${counted(findings.length, 'finding')}`,
  ]
  return {
    quality,
    measured,
    factors,
    weakest,
    verdict: `${clauses.filter(Boolean).join(', ')}.`,
    advice: weakest ? measures[weakest].advice : 'No measured factor falls short.',
  }
}

function standing(quality: number | null, measured: number, findings: AuditFinding[]): string {
  if (findings.some(({ kind }) => kind === 'broken-seal' || kind === 'failed-check'))
    return 'Not to be trusted'
  if (findings.some(({ kind }) => kind === 'failures-agree' || kind === 'flaky')) return 'A doubtful task'
  if (quality === null || measured < LEAST_MEASURED) return 'Too little is known to judge it'
  if (quality < USABLE_FROM) return 'A weak task'
  return quality >= SOUND_FROM && findings.length === 0 ? 'A sound task' : 'A usable task'
}
