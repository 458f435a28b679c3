import { gzipSync } from 'node:zlib'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { gunzipped, isGzip, membersOf } from '#core/lib/documents/archive.ts'
import { bytesOf } from '#core/lib/documents/source.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import { placesOf } from '#core/sources/importers/file-set.ts'
import { prepareIncoming } from '#core/sources/importers/identity/prepared.ts'
import { detect } from '#core/sources/importers/registry.ts'
import { promptfooTasks } from '#core/sources/task-lists/promptfoo-tasks.ts'
import { tableTask } from '#core/sources/task-lists/table-tasks.ts'
import { report, trajectory } from '#test/fixtures.ts'
import {
  atif,
  BROWSING,
  lmSample,
  otlp,
  promptfooFile,
  promptfooRow,
  said,
  span,
  trial,
  workbook,
  zipped,
} from '#test/harnesses.ts'
import { IS_LONG_RUN } from '#test/paths.ts'

const numRuns = IS_LONG_RUN ? 5000 : 150
const chat = [
  { role: 'user', content: 'Hi' },
  { role: 'assistant', content: null, tool_calls: [{ id: 'c', function: { name: 'f', arguments: '{}' } }] },
]
const twice = (make) => [make(0), make(1)]

/** Each has its file's name, its content, and where its list of two records is. */
const SAMPLES = [
  [
    'tau2.json',
    {
      info: { agent_info: { llm: 'm' } },
      tasks: [{ id: '1', user_scenario: { instructions: 'Ask' } }],
      simulations: [{ task_id: '1', trial: 0, duration: 1, reward_info: { reward: 1 }, messages: chat }],
    },
  ],
  [
    'langfuse.json',
    {
      trace: {
        id: 't',
        scores: [{ name: 's', value: 1 }],
        observations: [
          {
            id: 'o',
            traceId: 't',
            type: 'GENERATION',
            startTime: '2026-01-01T00:00:00Z',
            input: chat,
            output: 'Hi',
            usageDetails: { input: 1 },
          },
        ],
      },
    },
  ],
  [
    'sdk.json',
    {
      spans: [
        {
          context: { trace_id: 1, span_id: '0x2' },
          start_time: 1e18,
          attributes: { 'gen_ai.operation.name': 'call_llm', 'gen_ai.output': '[{"tool.name": "a"}]' },
        },
      ],
    },
  ],
  [
    'history.json',
    {
      history: [
        {
          model_output: { action: [{ done: {} }] },
          result: [{ is_done: true }],
          state: { screenshot_path: 'a.png' },
          metadata: { step_start_time: 1 },
        },
      ],
    },
  ],
  [
    'interact.json',
    [
      { role: 'user', content: 'Now given a task: Look. Please interact with a.example and get the answer.' },
      { role: 'assistant', content: 'Action: ANSWER; 5' },
    ],
  ],
  [
    'claude.json',
    [
      {
        type: 'user',
        sessionId: 's',
        message: { role: 'user', content: [{ type: 'tool_result', content: 'a' }] },
      },
      {
        type: 'assistant',
        sessionId: 's',
        message: {
          id: 'r',
          role: 'assistant',
          content: [{ type: 'text', text: 'Hi' }],
          usage: { input_tokens: 1 },
        },
      },
    ],
  ],
  [
    'rollout.json',
    [
      { type: 'session_meta', payload: { id: 's' } },
      { type: 'response_item', payload: { type: 'function_call', name: 'a', arguments: '{}' } },
      { type: 'event_msg', payload: { type: 'error', message: 'No' } },
    ],
  ],
  [
    'log.json',
    {
      version: 2,
      eval: { task: 't', model: 'm' },
      samples: twice((id) => ({
        id,
        input: 'Q',
        messages: chat,
        scores: { s: { value: 1 } },
        model_usage: { m: { input_tokens: 1 } },
      })),
    },
    (log) => log.samples,
  ],
  [
    'out.json',
    promptfooFile(
      twice((id) =>
        promptfooRow(`${id}`, { promptIdx: 0, gradingResult: { componentResults: [{ pass: true }] } }),
      ),
    ),
    (file) => file.results.results,
  ],
  [
    'rows.json',
    twice((id) => ({ task: `${id}`, model: 'm', score: 50, messages: chat, createdAt: '2026-01-01' })),
    (rows) => rows,
  ],
  [
    'chat.json',
    twice(() => ({ messages: chat, response: { choices: [{ message: chat[1] }], usage: {} } })),
    (rows) => rows,
  ],
  [
    'tau.json',
    twice((id) => ({ task_id: id, reward: 1, trial: 0, info: { task: {} }, traj: chat })),
    (rows) => rows,
  ],
  ['samples.json', twice(lmSample), (rows) => rows],
  [
    'output.json',
    twice((id) => ({
      instance_id: `${id}`,
      history: BROWSING,
      test_result: { git_patch: 'x' },
      metrics: { token_usages: [{}] },
    })),
    (rows) => rows,
  ],
  [
    'preds.json',
    twice((id) => ({ instance_id: `${id}`, model_name_or_path: 'm', model_patch: 'x' })),
    (rows) => rows,
  ],
  [
    'trajectory.json',
    atif(
      [
        said('Hi', 1, {
          tool_calls: [{ function_name: 'f' }],
          observation: { results: [{ content: 'x', subagent_trajectory_ref: [{ trajectory_id: 's' }] }] },
        }),
      ],
      { subagent_trajectories: [atif([], { trajectory_id: 's' })] },
    ),
  ],
  ['result.json', trial('a__1')],
  ['events.json', BROWSING],
  [
    'spans.json',
    otlp([
      span('10', '', {
        'gen_ai.request.model': 'm',
        'gen_ai.prompt.0.role': 'user',
        'gen_ai.output.messages': [{ role: 'assistant', parts: [] }],
      }),
    ]),
  ],
  ['x-1.traj.json', trajectory('x-1')],
  ['x-1/report.json', report(true)],
]

/** How many records arrived or were rejected by name; `null` if the whole file was. Any other error is a fault. */
async function accountedFor(name, content) {
  const file = { path: `run/${name}` }
  const context = {
    path: file.path,
    place: placesOf([file])(file),
    options: { columns: {} },
    warn() {},
    caveat() {},
    columns() {},
    tasksOfRun: () => [],
    taskWithDigest() {},
  }
  const unlessBad = (error) => {
    if (!(error instanceof BadInput)) throw error
    return null
  }
  try {
    const bytes = (await isGzip(bytesOf(content))) ? await gunzipped(bytesOf(content)) : bytesOf(content)
    for (const member of (await membersOf(bytes)) ?? []) await member.read()
    let count = 0
    for await (const { read } of (await detect(bytes, context)).entries) {
      count += 1
      await (async () => prepareIncoming(await read(), {}))().catch(unlessBad)
    }
    return count
  } catch (error) {
    return unlessBad(error)
  }
}

const placesIn = (value, path = []) => [
  path,
  ...(typeof value === 'object' && value
    ? Object.entries(value).flatMap(([key, each]) => placesIn(each, [...path, key]))
    : []),
]
const odd = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom(null, -1, 1e308, '', '__proto__', [], [[]], {}, { toString: 1 }, [{ toString: 1 }]),
)

function garbled(sample) {
  return fc
    .array(fc.tuple(fc.constantFrom(...placesIn(sample).slice(1)), odd), { minLength: 1, maxLength: 3 })
    .map((edits) => {
      const copy = JSON.parse(JSON.stringify(sample))
      for (const [path, value] of edits) {
        const parent = path.slice(0, -1).reduce((at, key) => at?.[key], copy)
        if (typeof parent === 'object' && parent) parent[path.at(-1)] = JSON.parse(JSON.stringify(value))
      }
      return copy
    })
}

test.each(SAMPLES)(
  'whatever is put in %s, each record arrives or is rejected by name',
  async (name, sample, listIn) => {
    expect(await accountedFor(name, Buffer.from(JSON.stringify(sample)))).toBe(listIn ? 2 : 1)
    await fc.assert(
      fc.asyncProperty(garbled(sample), async (value) => {
        const count = await accountedFor(name, Buffer.from(JSON.stringify(value)))
        if (count !== null && listIn)
          expect(count).toBe(Array.isArray(listIn(value)) ? listIn(value).length : 0)
      }),
      { numRuns },
    )
  },
)

test('no damage to the bytes of a table, workbook or archive is taken for a bug', async () => {
  const table = 'task;model;score;output\r\na;m;1,5;"x\n""y"""\r\nb;m;N/A;z\r\n'
  const files = [
    ['r.csv', Buffer.from(table)],
    ['r.csv', gzipSync(table)],
    ['r.zip', await zipped({ 'r.csv': table })],
    [
      'r.xlsx',
      await workbook({
        One: [
          ['task', 'model'],
          ['a', 'm'],
        ],
      }),
    ],
    ['r.jsonl', Buffer.from('{"task":"a","model":"m"}\n{"task":"b"}')],
  ]
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...files),
      fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 4 }),
      fc.option(fc.nat()),
      async ([name, whole], edits, cut) => {
        const bytes = Buffer.from(whole)
        for (const [at, byte] of edits) bytes[at % bytes.length] = byte
        await accountedFor(name, bytes.subarray(0, cut === null ? undefined : cut % bytes.length))
      },
    ),
    { numRuns: numRuns * 3 },
  )
})

test('whatever a task list holds, each assertion is carried over or named', async () => {
  const context = { file: 'tests.yaml', options: {}, warn() {} }
  const sample = {
    vars: { word: 'a' },
    assert: [
      { type: 'contains-any', value: ['{{word}}'], weight: 2 },
      { type: 'javascript', value: 'true' },
    ],
    threshold: 0.5,
  }
  await fc.assert(
    fc.property(
      garbled(sample),
      garbled({ input: [chat[0]], target: ['A'], choices: ['x'], metadata: { domain: 'd' }, passMark: 5 }),
      (listed, row) => {
        try {
          const [{ fields, notCarried }] = promptfooTasks(listed, '', {}, ['Say it'], context)
          const carried = fields.checks.filter(({ type }) => type !== 'reviewer')
          expect(carried.length + notCarried.length).toBe(
            Array.isArray(listed.assert) ? listed.assert.length : 0,
          )
          tableTask(row, '', context)
        } catch (error) {
          if (!(error instanceof BadInput)) throw error
        }
      },
    ),
    { numRuns },
  )
})
