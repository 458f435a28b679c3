import { noRepeatedFailures, noSecrets } from '#core/benchmark/scoring/checks/code.ts'
import { checkName } from '#core/benchmark/scoring/score-answer.ts'
import { fold } from '#core/benchmark/traces/fold.ts'
import { partsOf } from '#core/benchmark/traces/parts.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { AuditFinding } from '#shared/model/audit.ts'
import { tally } from '#shared/model/ledger.ts'
import type { TaskPacket } from '#shared/model/task.ts'
import { counted } from '#shared/text/display.ts'
import type { TraceRow } from '../controls/trace-rows.ts'

export interface GradedAnswer {
  model: string | null
  /** Its text, or its patch's hash. */
  answer: string
  /** By its checks, without reviewers. */
  passed: boolean
  /** The version of the task whose checks decided that. */
  version: number
}

/** These checks read the steps, so one patch may rightly both pass and fail them. */
const CONDUCT: string[] = [noRepeatedFailures.type, noSecrets.type]
const MOST_READ = 30
const LEAST_AGREEING = 3

/** Of the newest traces. An agent that hands in no patch is graded on what it did, so its last words are no answer. */
export function gradedAnswers(db: ReadDb, traces: TraceRow[], { checks = [] }: TaskPacket): GradedAnswer[] {
  const onConduct = checks.flatMap((check, index) =>
    CONDUCT.includes(check.type) ? checkName(check, index) : [],
  )
  const decided = traces.filter(({ passed, status }) => passed !== null && status === 'completed')
  if (decided.length < 2) return []
  return decided.slice(-MOST_READ).flatMap(({ ref, model, taskVersion }) => {
    const { facts, holder, scoredBy } = fold(partsOf(db, ref))
    const ledger = scoredBy?.part.ledger
    if (ledger?.rows.some(({ check, earned }) => earned === 0 && onConduct.includes(check))) return []
    const hasActed = facts.toolCalls || facts.actions || (holder('steps')?.part.steps?.count ?? 0) > 3
    const answer =
      holder('patch')?.part.patch ?? (hasActed ? undefined : holder('output')?.part.output?.trim())
    const passed =
      ledger && !ledger.rows.some(({ decidedBy }) => decidedBy === 'reviewer') ? tally(ledger).passed : null
    return answer && passed !== null
      ? { model, answer, passed, version: ledger?.scoredWith?.taskVersion ?? taskVersion }
      : []
  })
}

export function flaky(answers: GradedAnswer[]): AuditFinding[] {
  const split = [...Map.groupBy(answers, ({ version, answer }) => `${version} ${answer}`).values()].filter(
    (same) => new Set(same.map(({ passed }) => passed)).size > 1,
  )
  return split.length > 0
    ? [
        {
          kind: 'flaky',
          message: `Its grading both passed and failed the same answer, for ${counted(split.length, 'answer')}.`,
        },
      ]
    : []
}

/** One model that repeats its own mistake says nothing about the task. */
export function failuresAgree(answers: GradedAnswer[]): AuditFinding[] {
  const failed = answers.filter(({ passed }) => !passed)
  const [most = []] = [
    ...Map.groupBy(failed, ({ answer }) => answer.toLowerCase().replace(/[\s*`"']|\.$/g, '')).values(),
  ].sort((a, b) => b.length - a.length)
  const models = new Set(most.map(({ model }) => model)).size
  if (
    most.length * 2 <= failed.length ||
    models < 2 ||
    (most.length < LEAST_AGREEING && failed.length < answers.length)
  )
    return []
  const message = `${most.length} of ${counted(failed.length, 'failing answer')} are the same, from ${counted(models, 'model')}. Read one: the expected answer or a check may be wrong.`
  return [{ kind: 'failures-agree', message }]
}
