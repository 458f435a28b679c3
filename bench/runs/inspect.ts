import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { INSPECT, installInspect, python } from '../inspect/python.ts'
import type { Side } from './side.ts'
import { CONCURRENCY, MODEL, type Totals, tasks } from './workload.ts'

function evaluate(home: string, file: string, baseUrl: string): ReturnType<Side['run']> {
  const { result, ...cost } = python<Totals>('run_tasks.py', home, file, baseUrl, MODEL, String(CONCURRENCY))
  return { ...cost, totals: result }
}

export const inspect: Side = {
  name: 'inspect',
  label: INSPECT,
  install: installInspect,
  prepare(home, baseUrl) {
    mkdirSync(home, { recursive: true })
    writeFileSync(join(home, 'bench.json'), JSON.stringify(tasks()))
    // One task first compiles its modules and warms the file cache, as Holdfast's untimed set-up does.
    writeFileSync(join(home, 'warm-up.json'), JSON.stringify(tasks().slice(-1)))
    evaluate(home, 'warm-up.json', baseUrl)
  },
  run: (home, baseUrl) => evaluate(home, 'bench.json', baseUrl),
}
