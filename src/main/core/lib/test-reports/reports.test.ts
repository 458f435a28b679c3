import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { readReport, testStatusesIn } from './results.ts'

const lines = (text: string) => readReport(text).map(({ name, passed }) => `${passed ? '+' : '-'} ${name}`)

test('TAP is read with its subtests and directives, and not inside a failure or a comment', () => {
  const tap = [
    'TAP version 13',
    '# Subtest: cart',
    '        ok 1 - rounds',
    '    ok 1 - totals',
    '    not ok 2 - issue \\#4',
    '      ---',
    '      error: |-',
    '        ...',
    'ok 9 - quoted in a message',
    '      ...',
    'not ok 1 - cart # time=3ms',
    '# ok 2 - printed by the code',
    'ok 2 - later # SKIP no network',
    'ok 3 unfinished # todo',
    '---',
    'okay then',
    'ok 4 - 404 pages',
  ]
  const expected = [
    '+ cart > totals > rounds',
    '+ cart > totals',
    '- cart > issue #4',
    '- cart',
    '- later',
    '- unfinished',
    '+ 404 pages',
  ]
  expect(lines(tap.join('\n'))).toEqual(expected)
  expect(lines(`\uFEFF${tap.join('\r\n')}`)).toEqual(expected)
})

test('JUnit is read as pytest, Surefire and Node write it, after other output too', () => {
  const xml = `> npm test
<?xml version="1.0" encoding="utf-8"?>
<testsuites>
  <testcase name="top" classname="test"/>
  <testsuite name="pytest">
    <testcase classname="tests.test_cart" name="test_total[a&amp;b]"><system-out>&#27;&#x1B;\x1b[31m
ok 1 - printed</system-out></testcase>
    <testcase classname="tests.test_cart" name="test_skip"><skipped/></testcase>
  </testsuite>
  <testsuite name="shop.CartTest">
    <testcase classname="shop.CartTest" name="fails"><failure><![CDATA[<testcase name="quoted"/>]]></failure></testcase>
    <testcase classname="shop.CartTest" name="throws"><error/></testcase>
  </testsuite>
</testsuites>`
  expect(lines(xml)).toEqual([
    '+ top',
    '+ pytest > tests.test_cart > test_total[a&b]',
    '- pytest > tests.test_cart > test_skip',
    '- shop.CartTest > fails',
    '- shop.CartTest > throws',
  ])
})

test('a name matches whole parts from the end, and every test of that name must pass', () => {
  const standing = testStatusesIn([
    { name: 'a > adds', passed: true },
    { name: 'b > adds', passed: false },
  ])
  expect(['a > adds', 'adds', 'dds', 'a', 'constructor'].map(standing)).toEqual([
    'passed',
    'failed',
    'missing',
    'missing',
    'missing',
  ])
})

const results = fc.uniqueArray(
  fc.record({ name: fc.stringMatching(/^[a-z][a-z0-9 #&<"\\-]{0,12}[a-z]$/), passed: fc.boolean() }),
  { selector: ({ name }) => name },
)
const WRITERS = {
  tap: (all) =>
    `TAP version 14\n${all.map(({ name, passed }, index) => `${passed ? '' : 'not '}ok ${index + 1} - ${name.replace(/[\\#]/g, '\\$&')}\n`).join('')}`,
  junit: (all) =>
    `<testsuite>${all.map(({ name, passed }) => `<testcase name="${name.replace(/[&<"]/g, (mark) => `&#${mark.charCodeAt(0)};`)}">${passed ? '' : '<failure/>'}</testcase>`).join('')}</testsuite>`,
}

test.each(Object.entries(WRITERS))(
  '%s reads back as written, and cut anywhere it never turns a failure into a pass',
  async (_, write) => {
    await fc.assert(
      fc.property(results, fc.nat(), (all, cut) => {
        const text = write(all)
        expect(readReport(text)).toEqual(all)
        const standing = testStatusesIn(readReport(text.slice(0, cut % text.length)))
        expect(all.filter(({ name, passed }) => !passed && standing(name) === 'passed')).toEqual([])
      }),
      { seed: 5, numRuns: 300 },
    )
  },
)

test('any text is read without an error', async () => {
  const pieces = fc.constantFrom(
    '<testsuite>',
    '<testcase name="a"',
    '/>',
    '</testcase>',
    '\n',
    'ok',
    ' 1',
    '  ',
    '---',
    '&x;',
    '# SKIP',
    '<!DOCTYPE',
  )
  await fc.assert(
    fc.property(fc.array(pieces, { maxLength: 30 }), (text) => Array.isArray(readReport(text.join('')))),
    { seed: 5, numRuns: 500 },
  )
})
