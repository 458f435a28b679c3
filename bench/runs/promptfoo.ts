import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { npm, say, stop, TOOLCHAIN } from '../../scripts/setup/processes.js'
import { measure } from '../measure.ts'
import type { Side } from './side.ts'
import { CONCURRENCY, MODEL, type Task, tasks } from './workload.ts'

const VERSION = '0.126.0'
const PREFIX = join(TOOLCHAIN, 'promptfoo')
const PACKAGE = join(PREFIX, 'node_modules/promptfoo')
// Written last, so that half an installation is not taken for a whole one.
const STAMP = join(PREFIX, `installed-${VERSION}`)
const SOME_TESTS_FAILED = 100

/** Everything that it can do without is off, except storing the results, which Holdfast does too. */
function evaluate(home: string, config: string): ReturnType<typeof measure> {
  const { bin } = JSON.parse(readFileSync(join(PACKAGE, 'package.json'), 'utf8'))
  const off = ['--no-cache', '--no-table', '--no-progress-bar', '--no-share']
  return measure({
    script: join(PACKAGE, bin.promptfoo),
    args: ['eval', '--config', config, '--max-concurrency', String(CONCURRENCY), ...off],
    home,
    env: {
      PROMPTFOO_CONFIG_DIR: join(home, 'promptfoo'),
      PROMPTFOO_DISABLE_TELEMETRY: '1',
      PROMPTFOO_DISABLE_UPDATE: '1',
      PROMPTFOO_DISABLE_SHARING: '1',
      PROMPTFOO_DISABLE_REMOTE_GENERATION: '1',
      PROMPTFOO_DISABLE_DEBUG_LOG: '1',
      PROMPTFOO_DISABLE_ERROR_LOG: '1',
      PROMPTFOO_DISABLE_ADAPTIVE_SCHEDULER: '1',
      PROMPTFOO_DISABLE_REF_PARSER: '1',
    },
    exits: [0, SOME_TESTS_FAILED],
  })
}

/** JSON, which it reads faster than YAML. */
function configOf(chosen: Task[], baseUrl: string): string {
  return JSON.stringify({
    prompts: ['{{prompt}}'],
    providers: [{ id: `openai:chat:${MODEL}`, config: { apiBaseUrl: baseUrl, apiKey: 'none' } }],
    tests: chosen.map(({ prompt, contains, pattern, lacks }) => ({
      vars: { prompt },
      assert: [
        { type: 'contains', value: contains },
        { type: 'regex', value: pattern },
        { type: 'not-contains', value: lacks },
      ],
    })),
  })
}

function total(output: string, word: string): number {
  const digits = new RegExp(`(\\d[\\d,]*) ${word}`).exec(output.slice(output.lastIndexOf('Results:')))?.[1]
  if (!digits) throw new Error(`promptfoo printed no total for "${word}":\n${output.slice(-2000)}`)
  return Number(digits.replaceAll(',', ''))
}

export const promptfoo: Side = {
  name: 'promptfoo',
  label: `promptfoo ${VERSION}`,

  install() {
    if (existsSync(STAMP)) return
    say(`Installing promptfoo ${VERSION} into .toolchain.`)
    rmSync(PREFIX, { recursive: true, force: true })
    mkdirSync(PREFIX, { recursive: true })
    writeFileSync(join(PREFIX, 'package.json'), '{ "private": true }\n')
    // No install scripts: none of its code may run while there is a network.
    const args = ['install', '--prefix', PREFIX, '--save-exact', '--ignore-scripts', `promptfoo@${VERSION}`]
    if (!npm(args, { cwd: PREFIX })) stop('promptfoo could not be installed.')
    writeFileSync(STAMP, '')
  },

  prepare(home, baseUrl) {
    mkdirSync(home, { recursive: true })
    writeFileSync(join(home, 'bench.json'), configOf(tasks(), baseUrl))
    // One task first creates its database and warms the file cache, as Holdfast's untimed set-up does.
    writeFileSync(join(home, 'warm-up.json'), configOf(tasks().slice(-1), baseUrl))
    evaluate(home, 'warm-up.json')
  },

  run(home) {
    const { seconds, megabytes, stdout } = evaluate(home, 'bench.json')
    const totals = {
      passed: total(stdout, 'passed'),
      failed: total(stdout, 'failed'),
      errors: total(stdout, 'error'),
    }
    return { seconds, megabytes, totals }
  },
}
