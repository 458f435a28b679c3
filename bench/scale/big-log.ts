import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import { showCount } from '#shared/text/display.ts'
import { say } from '../../scripts/setup/processes.js'
import type { Benchmark } from '../benchmark.ts'
import { median } from '../measure.ts'
import { figure, hardware, table } from '../report.ts'
import { freshHome, importInto, megabytesOf, requireCount, SUITE, timed, windowCore } from './bench-vault.ts'
import { writeEvalLog, writeJsonLog } from './workload.ts'

const SAMPLES_PER_MEGABYTE = 103
const MOST_MEGABYTES = 400

interface InUse {
  grades: number[]
  longestSilence: number
  cancel: number
}

/** One log of a gigabyte: by the command for its memory, and again behind a window that grades and then cancels. */
export const bigLog: Benchmark = {
  sides: ['json', 'eval'],
  async run({ size = 1000, only }, scratch) {
    const samples = size * SAMPLES_PER_MEGABYTE
    const columns: string[][] = []
    let isMet = true
    for (const format of only ? [only] : bigLog.sides) {
      say(`Importing a log of ${showCount(samples)} samples as .${format}.`)
      const home = freshHome(scratch, 'big-log')
      const log = (format === 'json' ? writeJsonLog : writeEvalLog)(join(home, `log.${format}`), samples)
      const { seconds, megabytes } = importInto(home, [log], samples)
      const { grades, longestSilence, cancel } = await useMeanwhile(
        freshHome(home, 'window'),
        log,
        seconds / 3,
      )
      isMet &&= megabytes < MOST_MEGABYTES
      columns.push([
        ...[`\`.${format}\``, figure(megabytesOf(log), 'MB'), figure(seconds, 's')],
        `${figure(megabytes, 'MB')}${megabytes < MOST_MEGABYTES ? '' : ', missed'}`,
        ...[median(grades), Math.max(...grades), longestSilence, cancel].map((ms) => figure(ms, 'ms')),
      ])
      rmSync(home, { recursive: true })
    }
    const [head = [], ...rows] = [
      ...[
        `One log of ${showCount(samples)} samples`,
        'File',
        'Import',
        `Peak memory (target ${MOST_MEGABYTES} MB)`,
      ],
      ...['A list and a grade meanwhile, median', 'The slowest of those', 'Longest wait for progress'],
      'Cancel a third of the way in',
    ].map((name, row) => [name, ...columns.map((column) => column[row] as string)])
    console.log(`\n${table(head, rows)}\n\n${hardware()}`)
    return isMet
  },
}

async function useMeanwhile(home: string, log: string, seconds: number): Promise<InUse> {
  const { core, call } = windowCore(home)
  try {
    await call('vault.unlock', { vault: join(home, 'vault') })
    const desk = join(home, 'desk.csv')
    writeFileSync(desk, 'traceId,task,model,split\nt,task,model,public\n')
    await call('imports.run', { suite: 'desk', paths: [desk] })
    let [heard, longestSilence] = [performance.now(), 0]
    core.subscribe((event) => {
      if (event.type !== 'job.progress') return
      longestSilence = Math.max(longestSilence, performance.now() - heard)
      heard = performance.now()
    })
    const importing = call('imports.run', { suite: SUITE, paths: [log], job: 'log' })
    const grades: number[] = []
    for (const until = performance.now() + seconds * 1000; performance.now() < until; await pause(200)) {
      const work = async (): Promise<void> => {
        await call('traces.list', { suite: 'desk' })
        await call('grades.save', { traceId: 't', outcome: 'accepted', note: `Note ${grades.length}` })
      }
      grades.push(await timed(work))
    }
    const cancel = await timed(() => Promise.all([call('jobs.cancel', { job: 'log' }), importing]))
    requireCount('After the cancel, the suite', await call('traces.count', { suite: SUITE }), 0)
    return { grades, longestSilence, cancel }
  } finally {
    await core.close()
  }
}
