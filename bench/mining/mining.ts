import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join, resolve } from 'node:path'
import type { Mined } from '#shared/api/coding.ts'
import { excerpt } from '#shared/text/display.ts'
import { ROOT, say } from '../../scripts/setup/processes.js'
import { vaultEnv } from '../measure.ts'
import { figure, hardware, table } from '../report.ts'
import { bareCost } from './bare.ts'
import { type Timed, timed } from './timed.ts'

const TARGETS = { share: 0.4, tasks: 50, cost: 1.5 }
/** Tasks that are mined again, once their dependencies are installed, to set their cost against the bare commands. */
const SAMPLE = 3

interface Yield {
  name: string
  candidates: number
  sound: number
  wall: number
  ours: number
  bare: number
}

/** Mines the last two years of each clone. Unlike the other benchmarks, it needs a network, to install dependencies. */
export function mining(clones: string[]): boolean {
  const yields = clones.map((clone) => {
    const home = mkdtempSync(join(tmpdir(), 'holdfast-bench-'))
    try {
      return mine(resolve(clone), home)
    } finally {
      rmSync(home, { recursive: true, force: true })
    }
  })
  const total = (field: Exclude<keyof Yield, 'name'>): number =>
    yields.reduce((sum, each) => sum + each[field], 0)
  const all: Yield = {
    name: 'Together',
    candidates: total('candidates'),
    sound: total('sound'),
    wall: total('wall'),
    ours: total('ours'),
    bare: total('bare'),
  }
  const head = ['Repository', 'Candidates', 'Tasks that pass the check', 'Wall time', 'Cost against bare']
  console.log(`\n${table(head, [...yields, all].map(rowOf))}\n\n${hardware()}`)
  const yielding = yields.filter(({ sound, candidates }) => sound > 0 && sound >= TARGETS.share * candidates)
  return (
    yielding.length >= clones.length - 1 && all.sound >= TARGETS.tasks && all.ours <= TARGETS.cost * all.bare
  )
}

function rowOf({ name, candidates, sound, wall, ours, bare }: Yield): string[] {
  const share = candidates > 0 ? ` (${Math.round((100 * sound) / candidates)}%)` : ''
  return [
    name,
    String(candidates),
    `${sound}${share}`,
    figure(wall, 's'),
    bare > 0 ? figure(ours / bare, '') : '–',
  ]
}

function mine(clone: string, home: string): Yield {
  const holdfast = (...args: string[]): Timed => {
    const ran = timed(
      [process.execPath, join(ROOT, 'bin/holdfast.js'), ...args, '--json'],
      home,
      vaultEnv(home),
    )
    if (!ran.stdout || JSON.parse(ran.stdout).error)
      throw new Error(`holdfast ${args.join(' ')} failed:\n${ran.stdout}${ran.stderr.slice(-2000)}`)
    return ran
  }
  const [year, ...day] = String(execFileSync('git', ['-C', clone, 'log', '-1', '--format=%cs']))
    .trim()
    .split('-')
  const mineInto = (suite: string, ...more: string[]): Timed =>
    holdfast(
      'task',
      'mine',
      clone,
      '--suite',
      suite,
      '--since',
      [Number(year) - 2, ...day].join('-'),
      '--approve',
      ...more,
    )
  holdfast('init', '--name', 'Benchmark')
  const first = mineInto('all')
  const { candidates, tasks, skipped }: Mined = JSON.parse(first.stdout)
  for (const { commit, reason } of skipped)
    say(`${basename(clone)} ${commit.slice(0, 8)}: ${excerpt(reason, 400)}`)
  const result = { name: basename(clone), candidates, sound: 0, wall: first.wall, ours: 0, bare: 0 }
  if (tasks.length === 0) return result
  const checked: {
    trials: { ok: boolean }[]
    findings: { task: string; severity: string; message: string }[]
  } = JSON.parse(holdfast('suite', 'check', 'all', '--repeats', '1').stdout)
  for (const { task, severity, message } of checked.findings)
    if (severity === 'problem') say(`${result.name} ${task}: ${excerpt(message, 400)}`)
  result.sound = checked.trials.filter(({ ok }) => ok).length
  say(rowOf(result).join(', '))
  holdfast('export', 'suite', '--suite', 'all', '--out', 'suite', '--include-holdouts', '--to', 'Benchmark')
  const again = mineInto('sample', '--limit', String(SAMPLE))
  const sample = (JSON.parse(again.stdout) as Mined).tasks.map(({ task }) => join(home, 'suite/tasks', task))
  mkdirSync(join(home, 'bare'))
  return { ...result, ours: again.processor, bare: bareCost(sample, join(home, 'bare')) }
}
