import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT } from '../../scripts/setup/processes.js'
import { measure } from '../measure.ts'
import type { Side } from './side.ts'
import { CONCURRENCY, MODEL, type Task, tasks } from './workload.ts'

function command(home: string, ...args: string[]): ReturnType<typeof measure> {
  const env = { HOLDFAST_VAULT: join(home, 'vault'), HOLDFAST_PASSPHRASE: 'a long benchmark passphrase' }
  return measure({ script: join(ROOT, 'bin/holdfast.js'), args, home, env })
}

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
    command(home, 'init', '--name', 'Bench')
    command(home, 'suite', 'add', suite)
    const provider = ['--kind', 'openai-compatible', '--base-url', baseUrl, '--allow-holdout']
    command(home, 'provider', 'add', 'local', ...provider)
  },

  run(home) {
    const settings = ['--model', `local/${MODEL}`, '--concurrency', String(CONCURRENCY), '--json']
    const { seconds, megabytes } = command(home, 'run', '--suite', 'bench', ...settings)
    const traces: { status: string; passed: boolean | null }[] = JSON.parse(
      command(home, 'traces', '--suite', 'bench', '--json').stdout,
    )
    const answered = traces.filter(({ status }) => status !== 'error' && status !== 'timeout')
    const passed = answered.filter((trace) => trace.passed === true).length
    const failed = answered.filter((trace) => trace.passed === false).length
    return { seconds, megabytes, totals: { passed, failed, errors: traces.length - passed - failed } }
  },
}
