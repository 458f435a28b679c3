import { vaultCorpus } from '#core/benchmark/holdouts/corpus.ts'
import { findLeaks, refuseLeaks, suitePassages } from '#core/benchmark/holdouts/gate.ts'
import { refuseIfSolves, solvedByIn } from '#core/benchmark/holdouts/solved-by.ts'
import { filesOf, packetPassages, refuseOthersSecrets } from '#core/benchmark/seals/disclose.ts'
import { sealCurrentVersion } from '#core/benchmark/seals/seal.ts'
import { sealOf } from '#core/benchmark/seals/store.ts'
import { readSuiteFolder } from '#core/benchmark/suites/folder/read-folder.ts'
import type { WrittenTask } from '#core/benchmark/suites/revise.ts'
import { keepRollover } from '#core/benchmark/suites/rollovers.ts'
import { unsealingWarnings } from '#core/benchmark/tasks/states.ts'
import { requireSuite, type SuiteDefinition } from '#core/benchmark/tasks/suites.ts'
import { findTask } from '#core/benchmark/tasks/tasks.ts'
import { outputFile } from '#core/lib/files/output-file.ts'
import { resolvePath } from '#core/lib/files/paths.ts'
import { writeFileAtomically } from '#core/lib/files/write-file.ts'
import { listBriefs } from '#core/reports/briefs/store.ts'
import { rescoreStale } from '#core/sources/revisions/revise.ts'
import { proposeRun } from '#core/sources/runs/propose.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import { readOwner } from '#core/storage/vault/owner.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { RolledOver, RolloverPlan } from '#shared/api/rollover.ts'
import { nextVersion } from '#shared/model/next-version.ts'
import { refusal, retireTasks, takeFolder } from './changes.ts'
import { missingOf } from './missing.ts'
import { candidatesOf, keptOf, proposalsOf, undecidedWarnings } from './survey.ts'

type Choices = Params<'rollover.preview'>

/** What is slow to read. It is read before the transaction, to keep that short. */
interface Prepared {
  from: string
  suite: SuiteDefinition
  written: WrittenTask[]
  proposals: Map<string, string[]>
}

class Rehearsed extends Error {}

/** Makes the very changes that applying would, and takes them back, so the two can't disagree. */
export function previewRollover(job: Job, choices: Choices): RolloverPlan {
  const prepared = prepare(job, choices)
  let plan: RolloverPlan | undefined
  try {
    job.vault.db.write((tx) => {
      plan = change(job, tx, prepared, choices)
      throw new Rehearsed()
    })
  } catch (error) {
    if (!(error instanceof Rehearsed)) throw error
  }
  return plan as RolloverPlan
}

export async function applyRollover(
  job: Job,
  { out: typed, ...choices }: Params<'rollover.apply'>,
): Promise<RolledOver> {
  const { db } = job.vault
  const prepared = prepare(job, choices)
  const out = outputFile(typed, `${prepared.suite.id}-${prepared.suite.version}.seal.json`)
  job.progress({ label: 'Sealing', done: 0, total: 1 })
  const { plan, file, summary } = db.write((tx) => {
    const changed = change(job, tx, prepared, choices)
    keepRollover(tx, changed)
    return { plan: changed, ...sealCurrentVersion(tx, changed.suite) }
  })
  try {
    writeFileAtomically(out, file)
  } catch {
    throw new HoldfastError('storage', {
      message: `The suite rolled over to version ${plan.version}, but its seal could not be written to ${out}.`,
      remedy: { code: 'write-seal-elsewhere' },
    })
  }
  return {
    ...plan,
    warnings: [...plan.warnings, ...(await rescoreStale(job, plan))],
    seal: { out, root: summary.root, tasks: summary.tasks, fingerprint: readOwner(db).fingerprint },
  }
}

function prepare(job: Job, { suite: id, folder, version }: Choices): Prepared {
  const { db } = job.vault
  const before = requireSuite(db, id)
  const read = folder
    ? readSuiteFolder(resolvePath(folder).replace(/[\\/]suite\.ya?ml$/, ''), job)
    : undefined
  if (read && read.suite.id !== id) throw refusal(`${folder} holds the suite ${read.suite.id}, not ${id}.`)
  const suite = {
    ...before,
    // A field that the folder omits keeps its value, so a folder of only the new tasks will do.
    ...(read && { ...read.suite, controls: read.suite.controls ?? before.controls }),
    ...(read && read.suite.title === id && { title: before.title }),
    ...(read && Object.keys(read.suite.rubric ?? {}).length === 0 && { rubric: before.rubric }),
    ...(read && !read.suite.failureReasons && { failureReasons: before.failureReasons }),
    version: version ?? freshVersion(db, before, read?.suite.version),
  }
  refuseLeaks(findLeaks(suitePassages(suite), vaultCorpus(db, { suite: id }, job)))
  const proposals = db.snapshot((at) => proposalsOf(at, id, job))
  return { from: before.version, suite, written: read?.tasks ?? [], proposals }
}

/** A folder that states no version reads as version 1, so only one that the suite has never had is believed. */
function freshVersion(db: ReadDb, { id, version }: SuiteDefinition, ofFolder: string | undefined): string {
  const hasHad = (each: string): unknown =>
    db.get("SELECT 1 FROM suite_versions WHERE suite = ? AND definition ->> 'version' = ?", id, each)
  if (ofFolder && ofFolder !== '1' && !hasHad(ofFolder)) return ofFolder
  const isSpent = sealOf(db, id, version) || listBriefs(db, id).some((brief) => brief.version === version)
  if (!isSpent) return version
  let next = nextVersion(version)
  while (hasHad(next)) next = nextVersion(next)
  return next
}

function change(
  job: Job,
  tx: WriteDb,
  { from, suite, written, proposals }: Prepared,
  choices: Choices,
): RolloverPlan {
  const { id, version } = suite
  if (sealOf(tx, id, version)) throw refusal(`Version ${version} of ${id} is already sealed. Name a new one.`)
  const { added, changed, warnings } = takeFolder(tx, suite, written)
  const { candidates, active } = candidatesOf(tx, id, proposals)
  const opening = choices.retire
    .flatMap(({ task, publish }) => (publish && findTask(tx, id, task)) || [])
    .filter(({ packet }) => packet.split === 'holdout')
  // The gate must see these tasks while they are still holdouts, and after the folder's new holdouts are stored.
  for (const { id: task, packet } of opening)
    refuseOthersSecrets(job, id, task, packetPassages(task, packet, filesOf(tx, packet)))
  const retired = retireTasks(tx, suite, choices.retire)
  const solvedBy = solvedByIn(tx)
  for (const task of opening)
    refuseIfSolves(
      task.id,
      solvedBy([task]),
      'Keep it private, or retire what it gives away too. Nothing was changed.',
    )
  const { kept, warnings: stale } = keptOf(tx, id)
  if (kept.tasks === 0) throw refusal('No task would be left to count.')
  const published = retired.flatMap((each) => (each.published ? each.task : []))
  warnings.push(...unsealingWarnings(tx, id, published), ...undecidedWarnings(candidates, retired), ...stale)
  const missing = missingRun(job, choices, warnings)
  return {
    suite: id,
    from,
    version,
    candidates,
    active,
    added,
    changed,
    retired,
    kept,
    fresh: !choices.keepResults,
    missing,
    warnings,
  }
}

/** A run that can't be planned is no reason to refuse the rollover. */
function missingRun(
  { vault }: Job,
  { suite, models, keepResults }: Choices,
  warnings: string[],
): RolloverPlan['missing'] {
  const missing = missingOf(vault.db, suite, keepResults ? 0 : Number.MAX_SAFE_INTEGER, models)
  warnings.push(...missing.warnings)
  try {
    return missing.wanted.length > 0
      ? proposeRun(vault, { suite, estimateOnly: true }, missing.wanted, [])
      : null
  } catch (error) {
    if (!(error instanceof HoldfastError)) throw error
    warnings.push(`The run can't be planned yet. ${error.message}`)
    return null
  }
}
