import { cpSync, mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { Leaderboard } from '#shared/model/leaderboard.ts'
import { showCount } from '#shared/text/display.ts'
import { say } from '../../scripts/setup/processes.js'
import type { Benchmark } from '../benchmark.ts'
import { type Cost, holdfastIn, medianCost } from '../measure.ts'
import { reportSpeedUps, type SpeedUp } from '../report.ts'
import { SUITE } from '../scale/bench-vault.ts'
import { writeLines } from '../scale/workload.ts'
import { INSPECT, installInspect, python, SCOUT } from './python.ts'
import { answers, DESTRUCTIVE_COMMAND, transcripts } from './workload.ts'

type Side = (home: string) => Cost & { result: unknown }

interface Contest {
  name: string
  peer: string
  least: number
  samples: IteratorObject<object>
  ours: Side
  theirs: Side
}

const rounded = (scores: [model: string, score: number][]): Record<string, string> =>
  Object.fromEntries(scores.map(([model, score]) => [model, score.toFixed(6)]))

function ranking(samples: number): Contest {
  return {
    name: `A leaderboard of ${showCount(samples)} samples`,
    peer: INSPECT,
    least: 10,
    samples: answers(samples),
    ours(home) {
      const { stdout, ...cost } = holdfastIn(home, 'leaderboard', '--suite', SUITE, '--json')
      const { models }: Leaderboard = JSON.parse(stdout)
      return { ...cost, result: rounded(models.map(({ model, score }) => [model, Number(score)])) }
    },
    theirs(home) {
      const { result, ...cost } = python<Record<string, number>>('summarise.py', home, 'logs')
      return { ...cost, result: rounded(Object.entries(result)) }
    },
  }
}

function scanning(count: number): Contest {
  return {
    name: `Findings in ${showCount(count)} transcripts`,
    peer: SCOUT,
    least: 3,
    samples: transcripts(count),
    ours(home) {
      const { stdout, ...cost } = holdfastIn(home, 'findings', 'scan', '--suite', SUITE, '--json')
      const listed = holdfastIn(
        home,
        'findings',
        'list',
        '--suite',
        SUITE,
        '--kind',
        'destructive-command',
        '--json',
      )
      const tasks = (JSON.parse(listed.stdout) as { task: string }[]).map(({ task }) =>
        task.replace('bench/', ''),
      )
      return { ...cost, result: { scanned: JSON.parse(stdout).scanned, tasks: tasks.sort() } }
    },
    theirs: (home) => python('scan.py', home, 'logs', DESTRUCTIVE_COMMAND),
  }
}

/** Each side starts from its own store of the same logs, as a whole process, and both must give the same result. */
export const logs: Benchmark = {
  sides: [],
  install: installInspect,
  async run({ rounds, size = 10_000 }, scratch) {
    return reportSpeedUps([ranking(size), scanning(size / 10)].map((each) => contest(each, rounds, scratch)))
  },
}

function contest(
  { name, peer, least, samples, ours, theirs }: Contest,
  rounds: number,
  scratch: string,
): SpeedUp {
  const [stored, home] = [join(scratch, 'stored'), join(scratch, 'round')]
  mkdirSync(join(stored, 'logs'), { recursive: true })
  python(
    'write_logs.py',
    stored,
    writeLines(
      join(scratch, 'samples.jsonl'),
      samples.map((each) => JSON.stringify(each)),
    ),
    'logs',
  )
  holdfastIn(stored, 'init', '--name', 'Bench')
  holdfastIn(stored, 'import', 'logs', '--suite', SUITE)
  const costs: Record<'ours' | 'theirs', Cost[]> = { ours: [], theirs: [] }
  for (let round = 1; round <= rounds; round++) {
    cpSync(stored, home, { recursive: true })
    const [own, other] = [ours(home), theirs(home)]
    if (!isDeepStrictEqual(own.result, other.result))
      throw new Error(
        `Holdfast found ${JSON.stringify(own.result)}, and ${peer} ${JSON.stringify(other.result)}.`,
      )
    say(`${name}, round ${round} of ${rounds}: ${own.seconds} s against ${other.seconds} s`)
    costs.ours.push(own)
    costs.theirs.push(other)
    rmSync(home, { recursive: true })
  }
  rmSync(stored, { recursive: true })
  return { name, peer, least, ours: medianCost(costs.ours), theirs: medianCost(costs.theirs) }
}
