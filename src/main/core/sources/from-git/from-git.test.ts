import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { textEntry } from '#core/lib/patches/tree.ts'
import { readReport } from '#core/lib/test-reports/results.ts'
import { deriveTests } from './derive-tests.ts'
import { secretsIn } from './secrets.ts'
import { commandsFor } from './test-command.ts'

const run = (text) => text.split(',').map((each) => ({ name: each.slice(1), passed: each[0] === '+' }))

test('a test that changes its result on either side is flaky, and a group is not counted beside its tests', () => {
  const before = ['-g > new,+g > old,-g,+early,-late,+broken', '-g > new,+g > old,-g,-early,-late,+broken']
  const after = [
    '+g > new,+g > old,+g,+early,+late,-broken,+added',
    '+g > new,+g > old,+g,+early,-broken,+added',
  ]
  expect(deriveTests(before.map(run), after.map(run))).toEqual({
    turnGreen: ['added', 'g > new'],
    stayGreen: ['g > old'],
    flaky: ['early', 'late'],
    red: ['broken'],
    unloaded: ['added'],
  })
})

test('whatever the runs, a derived test had one result on each side', async () => {
  const runs = fc.array(
    fc.uniqueArray(fc.record({ name: fc.constantFrom('a', 'b', 'c'), passed: fc.boolean() }), {
      selector: ({ name }) => name,
    }),
    { minLength: 2, maxLength: 3 },
  )
  const passes = (all, name) => [
    ...new Set(all.map((each) => each.some((one) => one.name === name && one.passed))),
  ]
  await fc.assert(
    fc.property(runs, runs, (before, after) => {
      const { turnGreen, stayGreen } = deriveTests(before, after)
      for (const name of ['a', 'b', 'c']) {
        const sides = `${passes(before, name)} ${passes(after, name)}`
        expect([turnGreen.includes(name), stayGreen.includes(name)]).toEqual([
          sides === 'false true',
          sides === 'true true',
        ])
      }
    }),
    { seed: 9, numRuns: 300 },
  )
})

test.each([
  ['node --test --test-reporter spec test/', {}, 'node --test --test-reporter=tap test/'],
  [
    'npm t',
    { pretest: 'tsc', test: 'node --import tsx --test && eslint .' },
    'tsc && node --import tsx --test --test-reporter=tap && eslint .',
  ],
  [
    'npm test -- -t "a; b"',
    { test: 'jest --watch' },
    'jest --json --outputFile=.holdfast-report-1.json -t "a; b"',
  ],
  ['TZ=UTC yarn unit', { unit: 'mocha -R dot' }, '(export TZ=UTC; mocha --reporter=tap)'],
  ['npm test', { test: 'npm run a && npm run b', a: 'tsc', b: 'mocha' }, '(tsc) && (mocha --reporter=tap)'],
  [
    'python3 -m pytest -x tests',
    {},
    'python3 -m pytest --junitxml=.holdfast-report-1.xml --continue-on-collection-errors --maxfail=0 tests',
  ],
  ['npm test', { test: 'npm test' }, 'npm test'],
  ['npm test -w app', { test: 'jest' }, 'npm test -w app'],
  ['sh run-jest.sh', {}, 'sh run-jest.sh'],
])('%s is made to report each test', (typed, scripts, grade) => {
  expect(commandsFor(typed, scripts).grade.replace(/^export PATH=.*?; /, '')).toBe(grade)
})

test("Jest's report is read, and a skipped test has not passed", () => {
  const assertionResults = ['passed', 'pending'].map((status) => ({
    ancestorTitles: ['sum'],
    title: status,
    status,
  }))
  expect(
    readReport(JSON.stringify({ testResults: [{ name: '/work/a.test.js', assertionResults }] })),
  ).toEqual([
    { name: 'a.test.js > sum > passed', passed: true },
    { name: 'a.test.js > sum > pending', passed: false },
  ])
})

test('secrets are told from examples and from code that reads one', () => {
  const files = {
    '.env': 'PORT=1\nAPI_KEY=hunter2hunter2\nDB_PASSWORD=swordfish\n',
    credentials: `aws_secret_access_key = ${'aB3/'.repeat(10)}\n`,
    '.env.example': 'API_KEY=your-key-here\n',
    'db.js': 'const url = "postgres://app:s3cr3t-pass@db/app"\n',
    'app.js': 'const token = process.env.TOKEN\nconst tokenType = "bearer-token-kind"\n',
  }
  const tree = new Map(Object.entries(files).map(([path, text]) => [path, textEntry(text)]))
  expect(secretsIn(tree).map((warning) => warning.split(', looks')[0])).toEqual([
    '.env, line 2',
    '.env, line 3',
    'credentials, line 1',
    'db.js, line 1',
  ])
})
