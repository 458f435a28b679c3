import { execFile } from 'node:child_process'
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { textEntry, writeTree } from '#core/lib/patches/tree.ts'
import { confine } from '#core/lib/sandbox/confine.ts'
import { CORES } from '#core/lib/sandbox/sandbox.ts'
import { resolveToolchain } from '#core/lib/sandbox/toolchain.ts'
import type { SuiteReport } from '#shared/api/suites.ts'
import { say } from '../../scripts/setup/processes.js'
import type { Benchmark } from '../benchmark.ts'
import { holdfastIn, median } from '../measure.ts'
import { hardware, table } from '../report.ts'
import { GRADE, REPEATS, TASK_COUNT, type Task, TEST_FILE, tasks } from './workload.ts'

const MOST_RATIO = 1.5
const MANIFEST = '{ "type": "module" }\n'

/** Each side is set up, and then gives a way to time it. */
const SIDES: Record<string, (folder: string, all: Task[]) => Promise<() => Promise<number>>> = {
  async holdfast(home, all) {
    const suite = join(home, 'suite')
    write(suite, { 'suite.yaml': 'id: bench' })
    for (const { id, turnGreen, stayGreen, tests, source } of all) {
      const checks = [
        { type: 'tests', names: turnGreen },
        { type: 'tests', expect: 'stay-green', names: stayGreen },
      ]
      const coding = { kind: 'repository', grade: GRADE, testFiles: [TEST_FILE] }
      write(join(suite, 'tasks', id), {
        'task.yaml': JSON.stringify({ prompt: `Large orders of ${id} are overcharged.`, coding, checks }),
        'repo/package.json': MANIFEST,
        'repo/rates.js': source.empty,
        'solution/rates.js': source.reference,
        [`hidden/${TEST_FILE}`]: tests,
      })
    }
    holdfastIn(home, 'init', '--name', 'Bench')
    holdfastIn(home, 'suite', 'add', suite)
    return async () => {
      const { seconds, stdout } = holdfastIn(
        home,
        'suite',
        'check',
        'bench',
        '--repeats',
        String(REPEATS),
        '--json',
      )
      const { trials } = JSON.parse(stdout) as SuiteReport
      const green = trials
        .flatMap(({ solutions }) => solutions)
        .map((each) => each.green * (each.kind === 'reference' ? REPEATS : 1))
      requirePasses('suite check', green, all)
      return seconds
    }
  },

  /** Only the commands are timed: their workspaces are written, and their sandbox is set up, beforehand. */
  async direct(folder, all) {
    const workspaces = all.flatMap(({ id, tests, source }) =>
      Object.entries(source).flatMap(([solution, code]) => {
        write(join(folder, id, solution), { 'package.json': MANIFEST, 'rates.js': code, [TEST_FILE]: tests })
        return Array<string>(solution === 'reference' ? REPEATS : 1).fill(join(folder, id, solution))
      }),
    )
    const { readable, env } = resolveToolchain(['node'])
    const wrapped = await confine(GRADE.replace('{file}', TEST_FILE), {
      writable: [folder],
      readable,
      frozen: [],
      secret: [],
      network: false,
    })
    const passesIn = (cwd: string): Promise<number> =>
      new Promise((resolve) =>
        execFile('/bin/sh', ['-c', `exec ${wrapped}`], { cwd, env }, (_, stdout) =>
          resolve(stdout.match(/^ok /gm)?.length ?? 0),
        ),
      )
    return async () => {
      const [waiting, green, began] = [[...workspaces], [] as number[], performance.now()]
      const core = async (): Promise<void> => {
        for (let next = waiting.pop(); next; next = waiting.pop()) green.push(await passesIn(next))
      }
      await Promise.all(Array.from({ length: CORES }, core))
      const seconds = (performance.now() - began) / 1000
      requirePasses('The direct run', green, all)
      return seconds
    }
  },
}

function write(folder: string, files: Record<string, string>): void {
  writeTree(
    folder,
    Object.entries(files).map(([path, text]) => [path, textEntry(text)]),
  )
}

function requirePasses(side: string, green: number[], all: Task[]): void {
  const wanted = all.reduce(
    (sum, { turnGreen, stayGreen }) => sum + REPEATS * turnGreen.length + (REPEATS + 1) * stayGreen.length,
    0,
  )
  const found = green.reduce((sum, each) => sum + each, 0)
  if (found !== wanted)
    throw new Error(`${side} saw ${found} tests pass, not ${wanted}, so its time means nothing.`)
}

/** `suite check` against the same test commands, run directly in the same sandbox. */
export const acceptance: Benchmark = {
  sides: Object.keys(SIDES),
  install() {},

  async run({ rounds, only, size = TASK_COUNT }, scratch) {
    const sides = []
    for (const [name, setUp] of Object.entries(SIDES).filter(([each]) => each === (only ?? each))) {
      const folder = join(scratch, `acceptance-${name}`)
      mkdirSync(folder)
      sides.push({ name, time: await setUp(folder, tasks().slice(0, size)), seconds: [] as number[] })
    }
    for (let round = 1; round <= rounds; round += 1) {
      for (const { name, time, seconds } of sides) {
        seconds.push(await time())
        say(`Round ${round} of ${rounds}, ${name}: ${seconds.at(-1)?.toFixed(1)} s`)
      }
    }
    const [ours = 0, direct] = sides.map(({ seconds }) => median(seconds))
    const ratio = direct && ours / direct
    const met = !ratio || ratio <= MOST_RATIO
    const rows = sides.map(({ name, seconds }) => [name, `${median(seconds).toFixed(1)} s`])
    if (ratio)
      rows.push(
        ['Ratio', ratio.toFixed(2)],
        ['Target', `at most ${MOST_RATIO}`],
        ['Verdict', met ? 'met' : 'MISSED'],
      )
    console.log(
      `${Math.min(size, TASK_COUNT)} tasks, each graded ${REPEATS + 2} times. ${rounds === 1 ? 'One round' : `Medians of ${rounds} rounds`} on ${hardware()}.\n\n${table(['', 'Wall time'], rows)}`,
    )
    return met
  },
}
