import { cpSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { describe, expect, test } from 'vitest'
import { openImports } from '#test/imports.ts'
import { LACKS_REAL_TRACES, REAL_TRACES } from '#test/paths.ts'
import { filesIn, scratch } from '#test/scratch.ts'

const SAMPLES = join(import.meta.dirname, 'samples')
const PNG = Buffer.from('89504e470d0a1a0a00', 'hex')
const sum = (traces, field) => traces.reduce((total, trace) => total + trace[field], 0)

const SAVINGS = [
  (text) => `\uFEFF${text.replace(/\r?\n/g, '\r\n')}`,
  (text) => Buffer.from(`\uFEFF${text}\n\n`, 'utf16le'),
  (text) => gzipSync(text),
  (text, file) => (file.endsWith('.json') ? JSON.stringify(JSON.parse(text), null, '\t') : text.trimEnd()),
]

/** Imports a file or folder, and then finds that no way of saving it again adds or changes anything. */
async function read(path, options = {}) {
  const vault = await openImports()
  const result = await vault.importFiles({}, { paths: [path], ...options })
  expect(result.rejected).toEqual([])
  for (const save of SAVINGS) {
    const copy = scratch()
    cpSync(path, join(copy, path.split('/').at(-1)), { recursive: true })
    for (const file of filesIn(copy).filter((each) => /\.(jsonl?|csv)$/.test(each)))
      writeFileSync(file, save(readFileSync(file, 'utf8'), file))
    expect(await vault.importFiles({}, { paths: [copy], ...options })).toMatchObject({
      import: null,
      duplicates: result.imported,
      rejected: [],
    })
  }
  const traces = await Promise.all(
    (await vault.traces()).map(({ traceId }) => vault.call('traces.get', { traceId })),
  )
  const { items: steps } = await vault.call('traces.steps', { traceId: traces[0].traceId, limit: 1000 })
  return { ...vault, result, traces, steps }
}

test.each([
  ['claude-code', 'claude-opus-4-7'],
  ['codex', 'gpt-6.2-sol'],
])("%s's own log is one trace, with each reply's tokens once", async (name, model) => {
  const { traces, steps, importFiles } = await read(join(SAMPLES, `${name}.jsonl`))
  expect(traces).toMatchObject([
    { model, output: 'Wrote the sum.', inputTokens: 36, outputTokens: 21, toolCalls: 2, score: null },
  ])
  expect(steps.filter(({ role }) => role !== 'system')).toMatchObject([
    { role: 'user', text: 'Write the sum of 2 and 3 to sum.txt.' },
    { role: 'assistant', text: 'Looking.', reasoning: 'Let me try.', toolCalls: [{ id: 'call_0' }] },
    { role: 'tool', failure: 'Exit code 3' },
    { role: 'assistant' },
    { role: 'tool' },
    { role: 'assistant' },
  ])
  const earlier = readFileSync(join(SAMPLES, `${name}.jsonl`), 'utf8')
    .split('\n')
    .slice(0, 11)
    .join('\n')
  expect(await importFiles({ 'so-far.jsonl': earlier })).toMatchObject({
    imported: 0,
    joined: 0,
    duplicates: 1,
  })
})

test("browser-use's screenshots arrive from beside its history, and one that didn't is no image", async () => {
  const turn = (number, action, result) => ({
    model_output: { next_goal: 'Find the price.', action: [action] },
    result: [result],
    state: { url: 'https://shop.example/', screenshot_path: `/tmp/agent/screenshots/step_${number}.png` },
    metadata: { step_start_time: 1_790_000_000 + number, step_end_time: 1_790_000_001 + number },
    state_message: '<user_request>\nWhat does the lamp cost?\n</user_request>',
  })
  const history = [
    turn(1, { click: { index: 4 } }, { error: 'No such element' }),
    turn(2, { done: { text: '$40' } }, { is_done: true, success: true, extracted_content: '$40' }),
  ]
  const { traces, steps, result } = await read(
    scratch({ 'history.json': { history }, 'screenshots/step_1.png': PNG }),
    { model: 'm' },
  )
  expect([traces, result.skipped]).toMatchObject([
    [{ output: '$40', images: 1, toolCalls: 2, latencyMs: 2000, score: null }],
    [],
  ])
  expect(steps.flatMap(({ images = [] }) => images.map(({ kind }) => kind))).toEqual(['stored', 'absent'])
})

test.each([
  ['notes.md', '# Notes\n\nFirst, second, third'],
  ['history.json', { history: [{ page: 1 }] }],
  ['tickets.json', { open: { resolved: 3, total: 9 } }],
  ['spans.json', { spans: [{ from: 1, to: 2 }] }],
])('the refusal of %s names no format', async (name, content) => {
  const { importIn } = await openImports()
  expect((await importIn({ [name]: content })).rejected).toMatchObject([
    { reason: 'Its format is not recognised. The manual lists the harnesses that Holdfast reads.' },
  ])
})

describe.skipIf(LACKS_REAL_TRACES)('the real sample of', () => {
  const real = (path, options) => read(join(REAL_TRACES, path), options)

  test('tau2-bench', async () => {
    const { traces } = await real('tau2')
    expect([traces.length, sum(traces, 'passed'), sum(traces, 'costUsd')]).toEqual([
      6,
      3,
      expect.closeTo(0.656503, 5),
    ])
  })

  test('Langfuse', async () => {
    const { traces, steps } = await real('langfuse', { scorer: 'helpfulness' })
    expect(traces).toMatchObject([{ model: 'gpt-5', inputTokens: 1115, outputTokens: 101, score: 20 }])
    expect(steps.map(({ role }) => role)).toEqual(['system', 'assistant', 'user', 'assistant'])
  })

  test("a Python library's spans", async () => {
    expect((await real('otel-sdk')).traces).toMatchObject([
      { inputTokens: 1020, outputTokens: 76, toolCalls: 2, actions: 2 },
    ])
  })

  test("promptfoo's CSV", async () => {
    const { traces } = await real('promptfoo-csv')
    expect([traces.length, sum(traces, 'passed'), traces[0].output]).toEqual([8, 8, 'Bonjour le monde.'])
  })

  test('WebVoyager, with and without its screenshots', async () => {
    const { traces, importFiles, ...vault } = await real('webvoyager')
    expect(traces).toMatchObject([{ images: 3, output: '(x - 4)^5 + 3(x - 4)^3 + 7' }])
    const paths = filesIn(join(REAL_TRACES, 'webvoyager')).filter((file) => file.endsWith('.json'))
    await importFiles({}, { paths, suite: 'alone' })
    expect((await vault.call('traces.list', { suite: 'alone' })).items).toMatchObject([{ images: 0 }])
  })

  test('an object-valued score', async () => {
    const { traces, result } = await real('inspect-scores/ifeval.json', { scorer: 'prompt_level_strict' })
    expect([traces.length, sum(traces, 'passed'), result.warnings]).toMatchObject([
      5,
      1,
      expect.not.arrayContaining([expect.objectContaining({ remedy: expect.anything() })]),
    ])
  })

  test('scores out of ten, with reasoning tokens apart', async () => {
    const { traces } = await real('inspect-scores/ten_point_scale.eval', { scoreScale: 10 })
    expect(['score', 'inputTokens', 'outputTokens'].map((field) => sum(traces, field))).toEqual([
      920, 84_343, 269_965,
    ])
  })

  test("several runs' trajectories and verdicts", async () => {
    const { importFiles, traces } = await openImports()
    expect(await importFiles({}, { paths: [join(REAL_TRACES, 'behaviours')] })).toMatchObject({
      rejected: [],
    })
    expect(
      (await traces()).filter(({ score, inputTokens }) => score !== null && inputTokens !== null),
    ).toHaveLength(29)
  })
})
