// Runs the scripted baselines on the example suites, in the real sandbox, and writes the recording that the demo loads.
import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { constants, zstdCompressSync } from 'node:zlib'
import { DEMO_SUITES, RECORDING, type RecordedTrace, readRecording } from '#core/app/demo/recording.ts'
import { readSuiteFolder } from '#core/benchmark/suites/folder/read-folder.ts'
import { reviseSuite } from '#core/benchmark/suites/revise.ts'
import { taskDigest } from '#core/benchmark/tasks/attestations.ts'
import { isCoding } from '#core/benchmark/tasks/coding-task.ts'
import { type CurrentTask, currentTasks } from '#core/benchmark/tasks/tasks.ts'
import type { PartDraft } from '#core/benchmark/traces/part.ts'
import { makeScratch } from '#core/lib/sandbox/scratch.ts'
import { startEpisode } from '#core/sources/coding/episode.ts'
import { loadCodingTask } from '#core/sources/coding/loaded-task.ts'
import { contentOf, evidenceOf, playAndGrade } from '#core/sources/coding/play.ts'
import { onEveryCore, type SandboxContext, withSandboxContext } from '#core/sources/coding/sandbox-context.ts'
import { solutionsOf } from '#core/sources/coding/solutions.ts'
import { promptStep } from '#core/sources/runs/request.ts'
import type { Db } from '#core/storage/database/database.ts'
import { createDemoVault } from '#core/storage/vault/vault.ts'
import type { SampleKind } from '#shared/model/task.ts'
import { SCRIPTED } from '#shared/model/trace.ts'
import { ROOT, say } from '../setup/processes.js'
import { BASELINES, type Baseline, diceFor, SEEDS } from './baselines.ts'
import { playerFor } from './scripts.ts'

const EXAMPLES = join(ROOT, 'examples')
const RESOURCES = join(ROOT, 'resources')

async function attempt(
  db: Db,
  sandboxed: SandboxContext,
  { id, packet }: CurrentTask,
  baseline: Baseline,
  seed: number,
): Promise<Omit<PartDraft, 'slot'>> {
  const dice = diceFor(`${baseline.name} ${id} ${seed}`)
  const solves = dice.happens('solves', baseline.solves[packet.difficulty ?? 'medium'] ?? 0)
  if (!isCoding(packet)) {
    const kinds: SampleKind[] = solves ? ['right'] : ['near-miss', 'wrong']
    const output =
      dice.pick(
        'sample',
        (packet.samples ?? []).filter(({ kind }) => kinds.includes(kind)),
      )?.answer ?? ''
    return { facts: {}, output, steps: [promptStep(db, packet), { role: 'assistant', text: output }] }
  }
  const codingTask = loadCodingTask(db, packet)
  const episode = startEpisode(
    packet.coding.budgets,
    playerFor(codingTask, { baseline, dice, solves, solutions: solutionsOf(db, codingTask) }),
  )
  const grading = await playAndGrade(sandboxed, codingTask, episode)
  const { facts, ...content } = contentOf(episode)
  // A script takes no time to think, so its latency would say nothing.
  return {
    ...content,
    facts: { ...facts, latencyMs: null },
    ...(await evidenceOf(sandboxed, codingTask, episode.patch, grading)),
  }
}

async function recordSuite(
  db: Db,
  folder: string,
  suite: string,
  earlier: RecordedTrace[],
): Promise<RecordedTrace[]> {
  const written = readSuiteFolder(join(EXAMPLES, suite), { progress() {} })
  db.write((tx) => reviseSuite(tx, written.suite, written.tasks))
  const tasks = currentTasks(db, suite)
  const cells = tasks.flatMap((task) =>
    BASELINES.filter(({ cheatsOn = suite }) => cheatsOn === suite).flatMap((baseline) =>
      SEEDS.map((seed) => ({ task, baseline, seed })),
    ),
  )
  const job = { vault: { db, folder }, signal: new AbortController().signal }
  return withSandboxContext(
    job,
    suite,
    tasks.map(({ packet }) => packet),
    (sandboxed) =>
      onEveryCore(cells, async ({ task, baseline, seed }) => {
        const digest = taskDigest(task.packet)
        // An id doesn't name its task, which may be a holdout.
        const traceId = `demo-${digest.slice(0, 6)}-${baseline.name}-${seed}`
        const kept = earlier.find(
          (each) => each.traceId === traceId && each.digest === digest && each.task === task.id,
        )
        if (kept) return kept
        say(`${task.id}, ${baseline.name}, seed ${seed}`)
        const createdAt = new Date().toISOString()
        const { facts, ...content } = await attempt(db, sandboxed, task, baseline, seed)
        const identity = {
          model: SCRIPTED + baseline.name,
          modelNamedBy: 'file',
          source: 'A scripted baseline, not a model',
          runSeed: seed,
          createdAt,
        } as const
        return {
          suite,
          task: task.id,
          digest,
          traceId,
          draft: { ...content, slot: 'attempt', facts: { ...identity, ...facts } },
        }
      }),
  )
}

const keepsUnchanged = !process.argv.includes('--all') && existsSync(join(RESOURCES, RECORDING))
const earlier = keepsUnchanged ? readRecording(RESOURCES) : []
const scratch = makeScratch()
try {
  const { db, folder } = createDemoVault(join(scratch.folder, 'vault'), 'Recording', () => new Date())
  const traces: RecordedTrace[] = []
  for (const suite of DEMO_SUITES) traces.push(...(await recordSuite(db, folder, suite, earlier)))
  db.close()
  const lines = traces.map((trace) => `${JSON.stringify(trace)}\n`).join('')
  writeFileSync(
    join(RESOURCES, RECORDING),
    zstdCompressSync(lines, { params: { [constants.ZSTD_c_compressionLevel]: 19 } }),
  )
  say(`The recording holds ${traces.length} traces.`)
} finally {
  scratch.remove()
}
