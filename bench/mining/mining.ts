import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join, resolve } from 'node:path'
import type { Mined } from '#shared/api/coding.ts'
import type { SuiteReport } from '#shared/api/suites.ts'
import { excerpt } from '#shared/text/display.ts'
import { ROOT, say } from '../../scripts/setup/processes.js'
import { vaultEnv } from '../measure.ts'
import { figure, hardware, table } from '../report.ts'
import { bareCost } from './bare.ts'
import { onOneCore, type Timed, timed } from './timed.ts'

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
  const git = (...args: string[]): string => String(execFileSync('git', ['-C', clone, ...args])).trim()
  const command = (...args: string[]): string[] => [
    process.execPath,
    join(ROOT, 'bin/holdfast.js'),
    ...args,
    '--json',
  ]
  const run = (line: string[]): Timed => {
    const ran = timed(line, home, vaultEnv(home))
    if (!ran.stdout || JSON.parse(ran.stdout).error)
      throw new Error(`${line.join(' ')} failed:\n${ran.stdout}${ran.stderr.slice(-2000)}`)
    return ran
  }
  const since = git('log', '-1', '--format=%cs').replace(/^\d+/, (year) => String(Number(year) - 2))

  run(command('init', '--name', 'Benchmark'))
  const first = run(command('task', 'mine', clone, '--suite', 'all', '--since', since, '--approve'))
  const mined: Mined = JSON.parse(first.stdout)
  for (const { commit, reason } of mined.skipped)
    say(`${basename(clone)} ${commit.slice(0, 8)}: ${excerpt(reason, 400)}`)
  const result = {
    name: basename(clone),
    candidates: mined.candidates,
    sound: 0,
    wall: first.seconds,
    ours: 0,
    bare: 0,
  }
  if (mined.tasks.length === 0) return result

  const checked: SuiteReport = JSON.parse(run(command('suite', 'check', 'all', '--repeats', '1')).stdout)
  for (const { task, severity, message } of checked.findings)
    if (severity === 'problem') say(`${result.name} ${task}: ${excerpt(message, 400)}`)
  result.sound = checked.trials.filter(({ ok }) => ok).length
  say(rowOf(result).join(', '))

  run(
    command('export', 'suite', '--suite', 'all', '--out', 'suite', '--include-holdouts', '--to', 'Benchmark'),
  )
  const sample = sampleOf(mined, git('rev-list', 'HEAD').split('\n'))
  const earlier = join(home, 'earlier')
  git('clone', '--quiet', '--shared', '--no-checkout', '.', earlier)
  git('-C', earlier, 'update-ref', '--no-deref', 'HEAD', sample[0]?.commit ?? '')
  const again = run(
    onOneCore(
      command('task', 'mine', earlier, '--suite', 'sample', '--limit', String(sample.length), '--approve'),
    ),
  )
  const folders = (JSON.parse(again.stdout) as Mined).tasks.map(({ task }) => join(home, 'suite/tasks', task))
  mkdirSync(join(home, 'bare'))
  return { ...result, ours: again.seconds, bare: bareCost(folders, join(home, 'bare')) }
}

/** The longest stretch of tasks with no skipped commit among them, whose test runs the bare side could not repeat. */
function sampleOf({ tasks, skipped }: Mined, history: string[]): Mined['tasks'] {
  const skipsBefore = (commit: string): number =>
    skipped.filter((each) => history.indexOf(each.commit) < history.indexOf(commit)).length
  const stretches = Map.groupBy(tasks, ({ commit }) => skipsBefore(commit))
    .values()
    .map((each) => each.slice(0, SAMPLE))
  return [...stretches].sort((a, b) => b.length - a.length)[0] ?? []
}
