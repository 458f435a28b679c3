import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { ensureLlamaServer } from './setup/llama.js'
import { ensurePeers } from './setup/peers.js'
import { ROOT, succeeds } from './setup/processes.js'
import { ensureBuild, tool } from './setup/project.js'
import { ensureSystemPackages } from './setup/system-packages.js'

/** @typedef {{ passed: number, failed: number, skipped: number }} Counts */

const RESULTS = join(ROOT, 'test-results')

/**
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [env]
 */
function run(args, env = {}) {
  // The tests start the same code hundreds of times.
  const NODE_COMPILE_CACHE = join(ROOT, 'node_modules/.cache/compiled')
  return succeeds(process.execPath, args, {
    stdio: 'inherit',
    env: { NODE_COMPILE_CACHE, ...process.env, ...env },
  })
}

/**
 * A linter or type checker adds no passed tests, but its failure must show in the count.
 * @param {boolean} ok
 * @returns {Counts}
 */
function gate(ok) {
  return { passed: 0, failed: ok ? 0 : 1, skipped: 0 }
}

/**
 * @param {string} name
 * @param {(reportFile: string) => boolean} start
 * @param {(report: Record<string, number> & { stats: Record<string, number> }) => (number | undefined)[]} read
 * @returns {Counts}
 */
function suite(name, start, read) {
  ensureSystemPackages()
  ensureLlamaServer()
  ensureBuild()
  const reportFile = join(RESULTS, `${name}.json`)
  mkdirSync(RESULTS, { recursive: true })
  rmSync(reportFile, { force: true })
  const ok = start(reportFile)
  if (!existsSync(reportFile)) return gate(false)
  const [passed = 0, failed = 0, skipped = 0] = read(JSON.parse(readFileSync(reportFile, 'utf8')))
  return { passed, failed: ok ? failed : Math.max(1, failed), skipped }
}

/**
 * @param {string} name
 * @param {string[]} args
 */
function vitest(name, args) {
  return suite(
    name,
    (file) =>
      run([
        tool('vitest'),
        'run',
        '--reporter=default',
        '--reporter=json',
        `--outputFile.json=${file}`,
        ...args,
      ]),
    (report) => [report.numPassedTests, report.numFailedTests, report.numPendingTests],
  )
}

/** What `npm test` runs. */
export const USUAL_CHECKS = ['lint', 'types', 'unit', 'e2e']

/** @type {Record<string, (args: string[]) => Counts>} */
export const CHECKS = {
  lint: () =>
    gate(
      [
        [tool('@biomejs/biome', 'biome'), 'ci', '--error-on-warnings', '--colors=off'],
        [tool('dependency-cruiser', 'depcruise'), 'src'],
      ]
        .map((args) => run(args))
        .every(Boolean),
    ),
  types: () =>
    gate(
      ['.', 'src/renderer', 'src/verifier', 'scripts', 'bench']
        .map((project) => run([tool('typescript', 'tsc'), '-p', project]))
        .every(Boolean),
    ),
  unit: (args) => vitest('unit', args),
  e2e: (args) =>
    suite(
      'e2e',
      (file) =>
        run([tool('@playwright/test', 'playwright'), 'test', '--reporter=list,json', ...args], {
          PLAYWRIGHT_JSON_OUTPUT_FILE: file,
        }),
      ({ stats }) => [stats.expected, stats.unexpected, stats.skipped],
    ),
  peers(args) {
    ensurePeers()
    return vitest('peers', ['--config', 'test/peers/vitest.config.ts', ...args])
  },
}

/**
 * Runs every named check, even after one fails, and ends with the line that CI reads.
 * @param {string[]} names
 * @param {string[]} args
 */
export function runChecks(names, args) {
  const counts = names.map((name) => CHECKS[name]?.(args) ?? gate(false))
  const total = (/** @type {keyof Counts} */ field) => counts.reduce((sum, each) => sum + each[field], 0)
  if (total('skipped') > 0) console.log(`\nSkipped: ${total('skipped')}`)
  console.log(`${total('passed')} passed, ${total('failed')} failed`)
  process.exit(total('failed') > 0 ? 1 : 0)
}
