import type { Params } from '#shared/api/index.ts'
import type { SuiteFinding, SuiteReport } from '#shared/api/suites.ts'
import { showScore } from '#shared/display.ts'
import { type Ledger, tally } from '#shared/ledger.ts'
import { messageOf } from '#shared/result.ts'
import type { Rubric, SampleKind } from '#shared/task.ts'
import { nearDuplicates } from '../holdouts/near-duplicates.ts'
import type { Job } from '../jobs/job.ts'
import { scoreAnswer } from '../scoring/score-answer.ts'
import { assertBlobIntact } from '../vault/blobs.ts'
import type { ReadDb } from '../vault/database.ts'
import { requireSuite } from './suites.ts'
import { type CurrentTask, currentTasks } from './tasks.ts'

type Verdict = Omit<SuiteFinding, 'task'>

export function checkSuite(job: Job, { suite }: Params<'suites.check'>): SuiteReport {
  const { db } = job.vault
  const { rubric = {} } = requireSuite(db, suite)
  const tasks = currentTasks(db, suite)
  const report: SuiteReport = { ok: true, tasks: tasks.length, samples: [], findings: [] }
  for (const [index, task] of tasks.entries()) {
    job.progress({ label: 'Scoring sample answers', done: index, total: tasks.length })
    for (const verdict of [...sampleVerdicts(task, rubric, report), ...fileVerdicts(db, task)])
      report.findings.push({ task: task.id, ...verdict })
  }
  for (const { holdout, open, similarity } of nearDuplicates(tasks)) {
    const message = `This holdout's prompt is ${Math.round(similarity * 100)}% the same as that of the public task ${open}. Rewrite one, or make both holdouts.`
    report.findings.push({ task: holdout, kind: 'near-duplicate', severity: 'problem', message })
  }
  report.findings.sort((a, b) => a.severity.localeCompare(b.severity))
  return { ...report, ok: report.findings.every((finding) => finding.severity === 'warning') }
}

function sampleVerdicts({ id, packet }: CurrentTask, rubric: Rubric, report: SuiteReport): Verdict[] {
  if (!packet.checks) return []
  if (!packet.samples?.length)
    return [
      {
        kind: 'no-samples',
        severity: 'warning',
        message: 'It has no sample answers, so its checks are untried.',
      },
    ]
  return packet.samples.flatMap(({ kind, answer }, index) => {
    const ledger = scoreAnswer(packet, rubric, answer)
    const verdict = verdictOn(kind, ledger)
    const { score, scoreRange } = tally(ledger)
    report.samples.push({
      task: id,
      kind,
      range: scoreRange ?? [score ?? 0, score ?? 0],
      ok: verdict?.severity !== 'problem',
    })
    return verdict ? [{ ...verdict, message: `Sample ${index + 1} (${kind}) ${verdict.message}` }] : []
  })
}

/** Only rules are run here, so a sample is held to what any judge or reviewer could make of it. */
function verdictOn(kind: SampleKind, ledger: Ledger): Verdict | null {
  const fault = ledger.rows.find((row) => row.fault)
  if (fault)
    return { kind: 'check-fault', severity: 'problem', message: `broke ${fault.check}: ${fault.evidence}` }
  const assuming = (met: boolean): ReturnType<typeof tally> =>
    tally({
      ...ledger,
      rows: ledger.rows.map((row) => ({ ...row, earned: row.earned ?? (met ? row.weight : 0) })),
    })
  const [best, worst] = [assuming(true), assuming(false)]
  const sample = (severity: Verdict['severity'], message: string): Verdict => ({
    kind: 'sample',
    severity,
    message,
  })
  if (kind === 'right') {
    const lost = ledger.rows.filter((row) => row.earned === 0).map((row) => row.check)
    return best.passed ? null : sample('problem', `cannot pass: it fails ${lost.join(', ')}.`)
  }
  if (worst.passed)
    return sample('problem', `passes with ${showScore(worst.score)}, so the checks don't catch it.`)
  if (best.passed)
    return sample('warning', 'meets enough rules to pass, so only a judge or reviewer can catch it.')
  return kind === 'near-miss' && best.score === 0
    ? sample('warning', 'earns nothing, like a wrong answer.')
    : null
}

function fileVerdicts(db: ReadDb, { packet }: CurrentTask): Verdict[] {
  return (packet.files ?? []).flatMap(({ path, sha256 }): Verdict[] => {
    try {
      assertBlobIntact(db, sha256)
      return []
    } catch (error) {
      return [
        {
          kind: 'file',
          severity: 'problem',
          message: `${path} does not match its hash: ${messageOf(error)}`,
        },
      ]
    }
  })
}
