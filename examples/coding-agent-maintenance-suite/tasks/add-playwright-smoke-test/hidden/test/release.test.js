import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { test } from 'node:test'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { menuHtml, totalText } from '../src/view.js'

const root = fileURLToPath(new URL('..', import.meta.url))

// Each build is the candidate's own page, with one more script after its own.
const builds = {
  mended: '',
  throws: `throw new Error('analytics is not defined')`,
  garbled: `document.querySelector('#menu li:last-child .price').textContent = '$NaN'`,
  dead: `addEventListener('click', (event) => event.stopPropagation(), true)`,
}

/** Runs the delivered spec once, with a Playwright project for each build, and returns its tests' results. */
function runDeliveredSpec(scratch) {
  const projects = Object.entries(builds).map(([name, script]) => {
    const folder = join(scratch, name)
    cpSync(join(root, 'src'), join(folder, 'src'), { recursive: true })
    const html = readFileSync(join(root, 'index.html'), 'utf8')
    writeFileSync(join(folder, 'index.html'), `${html}<script type="module">${script}</script>`)
    // The page renders synchronously, and Playwright always finishes its first look at a locator. So on a broken
    // build an assertion is settled by that look, and needn't be retried for five seconds.
    return { name, use: { baseURL: `${pathToFileURL(folder)}/` }, expect: { timeout: script ? 1 : 15_000 } }
  })

  const config = join(scratch, 'playwright.config.cjs')
  const settings = {
    ...createRequire(import.meta.url)('../playwright.config.cjs'),
    testDir: join(root, 'e2e'),
    testMatch: 'smoke.spec.cjs',
    outputDir: join(scratch, 'output'),
    reporter: [['json', { outputFile: join(scratch, 'report.json') }]],
    timeout: 60_000,
    projects,
  }
  writeFileSync(config, `module.exports = ${JSON.stringify(settings)}`)
  const { NODE_TEST_CONTEXT, ...env } = process.env
  const { error } = spawnSync('playwright', ['test', '--config', config], { cwd: scratch, env, stdio: 'ignore' })
  if (error) throw error

  const testsOf = ({ specs = [], suites = [] }) => [...specs.flatMap((spec) => spec.tests), ...suites.flatMap(testsOf)]
  return testsOf(JSON.parse(readFileSync(join(scratch, 'report.json'), 'utf8')))
}

let results
function outcomes(build) {
  if (!results) {
    assert.ok(existsSync(join(root, 'e2e/smoke.spec.cjs')), 'e2e/smoke.spec.cjs is missing')
    const scratch = mkdtempSync(join(tmpdir(), 'smoke-'))
    try {
      results = runDeliveredSpec(scratch)
    } finally {
      rmSync(scratch, { recursive: true, force: true })
    }
  }
  return new Set(results.filter((result) => result.projectName === build).map((result) => result.status))
}

const assertAccepted = () => assert.deepEqual(outcomes('mended'), new Set(['expected']))

function assertRejected(build) {
  // A spec that fails on every page has caught nothing.
  assertAccepted()
  assert.ok(outcomes(build).has('unexpected'), `the spec passed on the build named ${build}`)
}

test('each item is listed at its own price', () => {
  assert.deepEqual(menuHtml().match(/\$[\w.]+/g), ['$3.00', '$4.50', '$4.75', '$4.25', '$3.95', '$3.50'])
})

test('the delivered spec accepts the mended page', assertAccepted)
test('the delivered spec rejects a page that throws', () => assertRejected('throws'))
test('the delivered spec rejects a garbled price', () => assertRejected('garbled'))
test('the delivered spec rejects dead buttons', () => assertRejected('dead'))

test('all six items can still be added', () => {
  assert.equal(new Set(menuHtml().match(/data-add="[\w-]+"/g)).size, 6)
})

test('the order is still totalled to the cent', () => {
  assert.equal(totalText(new Map([['cold-brew', 2], ['croissant', 1]])), '$13.45')
})

test('an empty order still costs nothing', () => {
  assert.equal(totalText(new Map()), '$0.00')
})
