import { nearDuplicates } from '#core/benchmark/holdouts/near-duplicates.ts'
import { scoreAnswer } from '#core/benchmark/scoring/score-answer.ts'
import { acceptanceOf, attest, ownStatement } from '#core/benchmark/tasks/attestations.ts'
import { isCoding } from '#core/benchmark/tasks/coding-task.ts'
import { requireSuite } from '#core/benchmark/tasks/suites.ts'
import { type CurrentTask, currentTasks } from '#core/benchmark/tasks/tasks.ts'
import { SandboxFault } from '#core/lib/sandbox/supervise.ts'
import { assertBlobIntact } from '#core/storage/database/blobs.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { Params } from '#shared/api/index.ts'
import { messageOf } from '#shared/api/result.ts'
import type { SuiteReport, TaskTrial } from '#shared/api/suites.ts'
import { type Ledger, tally } from '#shared/model/ledger.ts'
import type { Rubric, SampleKind } from '#shared/model/task.ts'
import { showScore } from '#shared/text/display.ts'
import { loadCodingTask } from '../coding/loaded-task.ts'
import { keepFindings } from './check-findings.ts'
import { chosenTasks, forEachTask, noteNamedTests } from './each-task.ts'
import type { TrialFinding } from './outcomes.ts'
import { tryTask } from './try-task.ts'

interface Tried {
  trial?: Omit<TaskTrial, 'task'>
  findings: TrialFinding[]
}

/** Tries each task's sample answers or solutions, and records the owner as the verifier of those that it could try. */
export async function checkSuite(
  job: Job,
  { suite, tasks: ids, repeats }: Params<'suites.check'>,
): Promise<SuiteReport> {
  const { db } = job.vault
  const { rubric = {} } = requireSuite(db, suite)
  const tasks = chosenTasks(db, suite, ids)
  const report: SuiteReport = {
    ok: true,
    tasks: tasks.length,
    samples: [],
    trials: [],
    findings: [],
    accepted: 0,
  }
  const tried = await forEachTask(
    job,
    { suite, label: 'Checking tasks' },
    tasks,
    async (sandboxed, task): Promise<Tried> => {
      const damage = fileFindings(db, task)
      if (!isCoding(task.packet)) return { findings: [...sampleFindings(task, rubric, report), ...damage] }
      if (damage.length > 0) return { findings: damage }
      return tryTask(sandboxed, loadCodingTask(db, task.packet), rubric, repeats).catch((error: unknown) => {
        if (!(error instanceof SandboxFault)) throw error
        return {
          findings: [
            { kind: 'error', severity: 'problem', message: `It could not be checked. ${error.message}` },
          ],
        }
      })
    },
  )
  for (const [index, { trial, findings }] of tried.entries()) {
    const { id: task } = tasks[index] as CurrentTask
    if (trial) report.trials.push({ task, ...trial })
    report.findings.push(...findings.map((finding) => ({ task, ...finding })))
  }
  for (const { holdout, open, similarity } of nearDuplicates(currentTasks(db, suite))) {
    const message = `This holdout's prompt is ${Math.round(similarity * 100)}% the same as that of the public task ${open}. Rewrite one, or make both holdouts.`
    if (ids?.includes(holdout) !== false)
      report.findings.push({ task: holdout, kind: 'near-duplicate', severity: 'problem', message })
  }
  report.findings.sort((a, b) => a.severity.localeCompare(b.severity))
  const failed = new Set(
    report.findings.filter(({ severity }) => severity === 'problem').map(({ task }) => task),
  )
  const verifier = ownStatement(db, 'verifier')
  const author = ownStatement(db, 'author')
  db.write((tx) => {
    for (const [index, task] of tasks.entries()) {
      const trial = tried[index]?.trial
      if (trial || task.packet.samples?.length) attest(tx, task, { ...verifier, ok: !failed.has(task.id) })
      if (trial) keepFindings(tx, task, tried[index]?.findings ?? [])
      if (trial?.ok === false) noteNamedTests(tx, task)
    }
  })
  return {
    ...report,
    ok: failed.size === 0,
    accepted: tasks.filter((task) => acceptanceOf(db, task, author).accepted).length,
  }
}

function sampleFindings({ id, packet }: CurrentTask, rubric: Rubric, report: SuiteReport): TrialFinding[] {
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
    const finding = findingOn(kind, ledger)
    const { score, scoreRange } = tally(ledger)
    report.samples.push({
      task: id,
      kind,
      range: scoreRange ?? [score ?? 0, score ?? 0],
      ok: finding?.severity !== 'problem',
    })
    return finding ? [{ ...finding, message: `Sample ${index + 1} (${kind}) ${finding.message}` }] : []
  })
}

/** Only rules are run here, so a sample is tested with its judge's and reviewer's rows both all met and all unmet. */
function findingOn(kind: SampleKind, ledger: Ledger): TrialFinding | null {
  const fault = ledger.rows.find((row) => row.fault)
  if (fault)
    return { kind: 'check-fault', severity: 'problem', message: `broke ${fault.check}: ${fault.evidence}` }
  const assuming = (met: boolean): ReturnType<typeof tally> =>
    tally({
      ...ledger,
      rows: ledger.rows.map((row) => ({ ...row, earned: row.earned ?? (met ? row.weight : 0) })),
    })
  const best = assuming(true)
  const worst = assuming(false)
  const sample = (severity: TrialFinding['severity'], message: string): TrialFinding => ({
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

function fileFindings(db: ReadDb, { packet }: CurrentTask): TrialFinding[] {
  return (packet.files ?? []).flatMap(({ path, sha256 }): TrialFinding[] => {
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
