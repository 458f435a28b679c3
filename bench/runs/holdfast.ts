import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { holdfastIn } from '../measure.ts'
import type { Side } from './side.ts'
import { CONCURRENCY, MODEL, type Task, tasks } from './workload.ts'

function row({ id, prompt, contains, pattern, lacks }: Task): string {
  const checks = [
    { type: 'contains', value: contains },
    { type: 'regex', pattern },
    { type: 'not-contains', value: lacks },
  ]
  return `${JSON.stringify({ id, prompt, checks })}\n`
}

export const holdfast: Side = {
  name: 'holdfast',
  label: 'Holdfast',
  install() {},

  prepare(home, baseUrl) {
    const suite = join(home, 'suite')
    mkdirSync(suite, { recursive: true })
    writeFileSync(join(suite, 'suite.yaml'), 'id: bench\ntitle: Bench\nversion: 1\n')
    writeFileSync(join(suite, 'tasks.jsonl'), tasks().map(row).join(''))
    holdfastIn(home, 'init', '--name', 'Bench')
    holdfastIn(home, 'suite', 'add', suite)
    const provider = ['--kind', 'openai-compatible', '--base-url', baseUrl, '--allow-holdout']
    holdfastIn(home, 'provider', 'add', 'local', ...provider)
  },

  run(home) {
    const settings = ['--model', `local/${MODEL}`, '--concurrency', String(CONCURRENCY), '--json']
    const { seconds, megabytes } = holdfastIn(home, 'run', '--suite', 'bench', ...settings)
    const traces: { status: string; passed: boolean | null }[] = JSON.parse(
      holdfastIn(home, 'traces', '--suite', 'bench', '--json').stdout,
    )
    const answered = traces.filter(({ status }) => status !== 'error' && status !== 'timeout')
    const passed = answered.filter((trace) => trace.passed === true).length
    const failed = answered.filter((trace) => trace.passed === false).length
    return { seconds, megabytes, totals: { passed, failed, errors: traces.length - passed - failed } }
  },
}
