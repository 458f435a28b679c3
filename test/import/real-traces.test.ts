import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { LACKS_REAL_TRACES, REAL_TRACES } from '#test/paths.ts'
import { openTestVault } from '#test/vault.ts'
import { eachStep, readTests, readTrace } from '../../src/main/core/traces/read.ts'

const FORMATS = /^(inspect-|swe-agent|mini-swe-agent|swebench-)/
const files = LACKS_REAL_TRACES
  ? {}
  : JSON.parse(readFileSync(join(REAL_TRACES, 'expected.json'), 'utf8')).files
const expectations = Object.entries(files).filter(([, { format }]) => FORMATS.test(format))

function measure(db, summaries) {
  const traces = summaries.map(({ traceId }) => readTrace(db, traceId))
  const steps = traces.flatMap(({ traceId }) => [...eachStep(db, traceId)])
  const count = (test) => traces.filter(test).length
  const sum = (field) =>
    traces.some((trace) => trace[field] !== null)
      ? traces.reduce((total, trace) => total + trace[field], 0)
      : null
  const models = (namedBy) => [
    ...new Set(traces.filter((trace) => trace.modelNamedBy === namedBy).map((trace) => trace.model)),
  ]
  const scored = count(({ score }) => score !== null)
  return {
    format: traces[0].origins[0].format,
    traces: traces.length,
    distinct_tasks: new Set(traces.map(({ task }) => task)).size,
    models: models('file'),
    model_from_folder: models('folder')[0],
    passed: count(({ passed }) => passed),
    failed: count(({ score }) => score === 0),
    partial: count(({ score }) => score > 0 && score < 100),
    errored: count(({ status }) => status === 'error'),
    unscored: count(({ score, status }) => score === null && status !== 'error'),
    mean_of_scored: scored > 0 ? sum('score') / scored / 100 : null,
    input_tokens: sum('inputTokens'),
    output_tokens: sum('outputTokens'),
    cost_usd: sum('costUsd'),
    tool_calls: sum('toolCalls'),
    actions: sum('actions'),
    images: sum('images'),
    patch_present: traces.some(({ hasPatch }) => hasPatch),
    messages: steps.length,
    tool_errors: steps.filter(({ failure }) => failure).length,
    exit_status: traces[0].statusDetail,
  }
}

describe.skipIf(LACKS_REAL_TRACES)('the real traces', () => {
  test('there are files of each format to test', () => {
    expect(new Set(expectations.map(([, { format }]) => format)).size).toBe(7)
  })

  test.each(expectations)('%s matches its expected values', async (file, expected) => {
    const { call, db, traces } = await openTestVault()
    const imported = await call('imports.run', { suite: 'suite', paths: [join(REAL_TRACES, file)] })
    if (expected.traces === 0) {
      expect(imported).toMatchObject({
        imported: 0,
        rejected: [{ reason: expect.stringContaining('no samples') }],
      })
      return
    }
    expect(imported.rejected).toEqual([])
    const summaries = await traces()
    const measured = measure(db, summaries)
    for (const field of Object.keys(measured).filter((each) => each in expected)) {
      expect(measured[field], field).toEqual(
        typeof expected[field] === 'number' ? expect.closeTo(expected[field], 9) : expected[field],
      )
    }
    expect(JSON.stringify(summaries.map(({ traceId }) => [...eachStep(db, traceId)]))).not.toContain(
      'attachment://',
    )
    if (expected.tests) {
      const counts = Object.values(expected.tests).filter(({ success, failure }) => success + failure > 0)
      expect(
        readTests(db, summaries[0].traceId).map(({ passed, failed }) => ({
          success: passed.length,
          failure: failed.length,
        })),
      ).toEqual(counts)
    }
  })

  test('SWE-bench Pro pairs are compared on the tasks that both attempted', async () => {
    const { call } = await openTestVault()
    await call('imports.run', { suite: 'pro', paths: [join(REAL_TRACES, 'swebench-results/pro')] })
    expect((await call('suites.leaderboard', { suite: 'pro' })).pairs.slice(0, 2)).toMatchObject([
      { tasks: 562, p: expect.closeTo(0.285, 3), decided: false },
      { tasks: 729, difference: expect.closeTo(7.41, 2), p: expect.closeTo(4.65e-5, 7), decided: true },
    ])
  })
})
