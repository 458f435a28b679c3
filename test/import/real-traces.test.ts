import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { eachStep, readTests, readTrace } from '#core/benchmark/traces/read.ts'
import { LACKS_REAL_TRACES, REAL_TRACES } from '#test/paths.ts'
import { openTestVault } from '#test/vault.ts'

const files = LACKS_REAL_TRACES
  ? {}
  : JSON.parse(readFileSync(join(REAL_TRACES, 'expected.json'), 'utf8')).files
const expectations = Object.entries(files).filter(([, { format }]) => format !== 'human-ratings')

/** The fields that expected.json must give only for some formats. It must give every other for all. */
const STATED_ONLY_FOR = {
  model_from_folder: [],
  mean_of_scored: ['inspect-eval', 'inspect-json'],
  cost_usd: ['harbor-result', 'mini-swe-agent', 'openhands', 'promptfoo', 'swe-agent'],
  actions: ['mini-swe-agent', 'swe-agent'],
  messages: ['inspect-eval', 'inspect-json', 'mini-swe-agent', 'openai-chat', 'swe-agent'],
  tool_errors: ['inspect-eval', 'inspect-json'],
  exit_status: ['mini-swe-agent', 'swe-agent'],
}
// expected.json copies these as written.
const READ_OTHERWISE = {
  // Its total shows 63,107 reasoning tokens outside the output count.
  'inspect-eval/evalset/popularity_gemini-2.5-pro_eF3B.eval': { output_tokens: 63_207 },
  // Two million tokens at a price that the harness didn't know.
  'openhands/multi_swe_bench/output.jsonl': { cost_usd: null },
}
const isStatedFor = (field, format) => STATED_ONLY_FOR[field]?.includes(format) ?? true
// Each trace of spans is given a task of its own.
const isReadOtherwise = (field, format) => field === 'distinct_tasks' && format === 'otel'

function measure(db, summaries) {
  const traces = summaries.map(({ traceId }) => readTrace(db, traceId))
  const steps = traces.flatMap(({ traceId }) => [...eachStep(db, traceId)])
  const count = (test) => traces.filter(test).length
  const sum = (field) =>
    traces.some((trace) => trace[field] !== null)
      ? traces.reduce((total, trace) => total + trace[field], 0)
      : null
  const models = (namedBy) =>
    [
      ...new Set(
        traces.filter((trace) => trace.modelNamedBy === namedBy).map((trace) => trace.model.split(' · ')[0]),
      ),
    ].sort()
  const isVerdictOwn = traces[0].source === 'promptfoo'
  const scored = count(({ score }) => score !== null)
  return {
    format: traces[0].origins[0].format.replace('tau-bench', 'openai-chat'),
    traces: traces.length,
    distinct_tasks: new Set(traces.map(({ task }) => task)).size,
    models: models('file'),
    model_from_folder: models('folder')[0],
    passed: count(({ passed }) => passed),
    failed: count(({ score, passed }) => score === 0 || (passed === false && isVerdictOwn)),
    partial: count(({ score }) => score > 0 && score < 100 && !isVerdictOwn),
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
  test('each file matches its expected values', async () => {
    expect(new Set(expectations.map(([, { format }]) => format)).size).toBe(14)
    const { call, db, traces } = await openTestVault()
    for (const [index, [file, expected]] of expectations.entries()) {
      const suite = `suite-${index}`
      const imported = await call('imports.run', { suite, paths: [join(REAL_TRACES, file)] })
      const reasons = imported.rejected.map(({ reason }) => reason)
      expect.soft(reasons, file).toEqual(expected.traces === 0 ? [expect.stringContaining('no samples')] : [])
      expect.soft(imported.imported, `${file}: traces`).toBe(expected.traces)
      if (expected.traces === 0) continue

      const summaries = await traces(suite)
      const measured = measure(db, summaries)
      // A file that spells its one model in two ways is ranked under its agent's.
      const wanted = {
        ...expected,
        ...READ_OTHERWISE[file],
        ...(file.includes('terminus2') && { models: ['openai/gpt-4o'] }),
      }
      const fields = Object.keys(measured).filter(
        (field) => field in wanted || isStatedFor(field, wanted.format),
      )
      for (const field of fields.filter((each) => !isReadOtherwise(each, wanted.format))) {
        expect.soft(wanted, `${file}: expected.json lacks ${field}`).toHaveProperty(field)
        expect
          .soft(measured[field], `${file}: ${field}`)
          .toEqual(typeof wanted[field] === 'number' ? expect.closeTo(wanted[field], 9) : wanted[field])
      }
      expect
        .soft(JSON.stringify(summaries.map(({ traceId }) => [...eachStep(db, traceId)])))
        .not.toContain('attachment://')
      const counts = Object.values(expected.tests ?? {}).filter(
        ({ success, failure }) => success + failure > 0,
      )
      const groups = readTests(db, summaries[0].traceId).map(({ passed, failed }) => ({
        success: passed.length,
        failure: failed.length,
      }))
      expect.soft(groups, file).toEqual(counts)
    }
  })

  test('each folder that has no expected values is imported, or refused with a reason', async () => {
    const folders = readdirSync(REAL_TRACES, { withFileTypes: true })
      .filter((entry) => entry.isDirectory() && entry.name !== 'LICENSES')
      .map(({ name }) => name)
      .filter((name) => !Object.keys(files).some((file) => file.startsWith(`${name}/`)))
    const { call } = await openTestVault()
    for (const suite of folders) {
      const { imported, rejected } = await call('imports.run', { suite, paths: [join(REAL_TRACES, suite)] })
      expect.soft(imported + rejected.length, suite).toBeGreaterThan(0)
      if (imported > 0) expect.soft(rejected, suite).toEqual([])
    }
  })

  test('tau-bench gives its published pass^k', async () => {
    const { call } = await openTestVault()
    await call('imports.run', {
      suite: 'tau',
      model: 'gpt-4o',
      paths: [join(REAL_TRACES, 'openai-chat/tau_bench_gpt-4o_airline.json')],
    })
    const [{ passAtK }] = (await call('suites.leaderboard', { suite: 'tau' })).models
    expect(passAtK.map(({ all }) => all.toFixed(1))).toEqual(['42.0', '27.3', '22.0', '20.0'])
    await call('holdouts.reveal', { suite: 'tau' })
    const { packet } = await call('tasks.get', { suite: 'tau', task: 'tau-airline/0' })
    expect(packet.expectedOutput).toMatch(/^Call book_reservation/)
  })

  test('files that belong together join in a folder, and totals that disagree with their rows are said', async () => {
    const { call, traces } = await openTestVault()
    const importing = async (suite, path) =>
      (await call('imports.run', { suite, paths: [join(REAL_TRACES, path)] })).warnings
        .map(({ message }) => message)
        .join('\n')
    expect(await importing('atif', 'atif/terminus2_continued')).toContain(
      '7,802 input tokens, but its steps add up to 6,502',
    )
    expect(await traces('atif')).toMatchObject([{ inputTokens: 6502, outputTokens: 690 }])
    expect(await importing('lm', 'lm-eval')).toContain('10 of the 5,000 samples')
    expect((await traces('lm'))[0].model).toContain('Qwen3-93M')
    expect(await importing('vitals', 'inspect-json/vitals_r_eval_gpt-4o.json')).not.toContain(
      "Inspect's own score",
    )
    await importing('foo', 'promptfoo/v2_bare_node_package.json')
    expect((await call('suites.leaderboard', { suite: 'foo' })).models.map(({ traces }) => traces)).toEqual(
      Array(8).fill(2),
    )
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
