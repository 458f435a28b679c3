import type { Job } from '#core/storage/jobs/job.ts'
import type { Params } from '#shared/api/index.ts'
import type { Trial } from '#shared/api/tasks.ts'
import { tally } from '#shared/model/ledger.ts'
import type { Check } from '#shared/model/task.ts'
import { scoreAnswer } from '../scoring/score-answer.ts'
import { requireSuite } from '../tasks/suites.ts'
import { checkFlaws, toMistake, validate } from './mistakes.ts'
import { scoringSchema } from './schema.ts'

export function tryChecks(
  job: Job,
  { suite, checks: written, passMark, answer }: Params<'tasks.try'>,
): Trial {
  const { rubric = {} } = requireSuite(job.vault.db, suite)
  const parsed = validate(scoringSchema, { checks: written, passMark })
  const checks = parsed.ok ? (parsed.value.checks as Check[]) : []
  const flaws = parsed.ok ? checkFlaws(checks, rubric) : parsed.flaws
  if (!parsed.ok || flaws.length > 0) return { kind: 'mistaken', mistakes: flaws.map(toMistake) }
  const ledger = scoreAnswer({ ...parsed.value, checks }, rubric, answer)
  return { kind: 'scored', rows: ledger.rows, ...tally(ledger) }
}
