// Runs the scripted baselines on the example suites, in the real sandbox, and writes the recording that the demo loads.
import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { constants, zstdCompressSync } from 'node:zlib'
import type { SampleKind } from '#shared/task.ts'
import { SCRIPTED } from '#shared/trace.ts'
import { taskDigest } from '../../src/main/core/acceptance/roles.ts'
import { solutionsOf } from '../../src/main/core/acceptance/solutions.ts'
import { startEpisode } from '../../src/main/core/coding/episode.ts'
import { isCoding, kitOf } from '../../src/main/core/coding/kit.ts'
import { type Lab, onEveryCore, withLab } from '../../src/main/core/coding/lab.ts'
import { contentOf, evidenceOf, playAndGrade } from '../../src/main/core/coding/play.ts'
import {
  DEMO_SUITES,
  RECORDING,
  type RecordedTrace,
  readRecording,
} from '../../src/main/core/demo/recording.ts'
import { promptStep } from '../../src/main/core/runs/request.ts'
import { makeScratch } from '../../src/main/core/sandbox/scratch.ts'
import { readSuiteFolder } from '../../src/main/core/suites/folder/read-folder.ts'
import { reviseSuite } from '../../src/main/core/suites/revise.ts'
import { type CurrentTask, currentTasks } from '../../src/main/core/suites/tasks.ts'
import type { PartDraft } from '../../src/main/core/traces/part.ts'
import type { Db } from '../../src/main/core/vault/database.ts'
import { createDemoVault } from '../../src/main/core/vault/vault.ts'
import { ROOT, say } from '../setup/processes.js'
import { BASELINES, type Baseline, diceFor, SEEDS } from './baselines.ts'
import { playerFor } from './scripts.ts'

const EXAMPLES = join(ROOT, 'examples')

async function attempt(
  db: Db,
  lab: Lab,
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
  const kit = kitOf(db, packet)
  const episode = startEpisode(
    packet.coding.budgets,
    playerFor(kit, { baseline, dice, solves, solutions: solutionsOf(db, kit) }),
  )
  const grading = await playAndGrade(lab, kit, episode)
  const { facts, ...content } = contentOf(episode)
  // A script takes no time to think, so its latency would say nothing.
  return {
    ...content,
    facts: { ...facts, latencyMs: null },
    ...(await evidenceOf(lab, kit, episode.patch, grading)),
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
    BASELINES.flatMap((baseline) => SEEDS.map((seed) => ({ task, baseline, seed }))),
  )
  const job = { vault: { db, folder }, signal: new AbortController().signal }
  return withLab(
    job,
    suite,
    tasks.map(({ packet }) => packet),
    (lab) =>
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
        const { facts, ...content } = await attempt(db, lab, task, baseline, seed)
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

const keepsUnchanged = !process.argv.includes('--all') && existsSync(join(EXAMPLES, RECORDING))
const earlier = keepsUnchanged ? readRecording(EXAMPLES) : []
const scratch = makeScratch()
try {
  const { db, folder } = createDemoVault(join(scratch.folder, 'vault'), 'Recording', () => new Date())
  const traces: RecordedTrace[] = []
  for (const suite of DEMO_SUITES) traces.push(...(await recordSuite(db, folder, suite, earlier)))
  db.close()
  const lines = traces.map((trace) => `${JSON.stringify(trace)}\n`).join('')
  writeFileSync(
    join(EXAMPLES, RECORDING),
    zstdCompressSync(lines, { params: { [constants.ZSTD_c_compressionLevel]: 19 } }),
  )
  say(`The recording holds ${traces.length} traces.`)
} finally {
  scratch.remove()
}
