import { join } from 'node:path'
import { expect, test } from 'vitest'
import { use } from '#test/coding.ts'
import { FAKE_USAGE, startFakeProvider } from '#test/fake-provider.ts'
import { PATCH } from '#test/fixtures.ts'
import { scratch } from '#test/scratch.ts'
import { openTestVault } from '#test/vault.ts'
import { boardOf, jsonIn, runPeer, strictly } from './peer.ts'

const suite = 'suite'
const OUTCOMES = { 'lab__sums-1': 'PASSED', 'lab__sums-2': 'FAILED', 'lab__sums-3': 'does not apply' }

test.each([
  ['chat completions', 'litellm', 'trajectories', '20261231'],
  ['Responses', 'litellm_response', 'runs/first', 'v1.2'],
])(
  "mini-swe-agent on %s, graded by SWE-bench, is one trace an instance with the harness's rate",
  async (_, modelClass, output, runId) => {
    const respond = strictly(({ body }) => {
      const hasTried = /"role":"tool"|function_call_output/.test(JSON.stringify(body.messages ?? body.input))
      return use('bash', {
        command: hasTried
          ? 'echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT && cat fix.patch'
          : 'echo not yet; exit 3',
      })
    })
    const server = await startFakeProvider({ respond })
    const instances = Object.keys(OUTCOMES).map((instance_id) =>
      JSON.stringify({ instance_id, problem_statement: `Mend ${instance_id}` }),
    )
    const [folder, repository, dataset] = [
      scratch(),
      scratch({ 'fix.patch': PATCH }),
      scratch({ 'test.jsonl': instances.join('\n') }),
    ]
    const settings = ['swebench.yaml', `environment.cwd=${repository}`].flatMap((each) => ['--config', each])
    await runPeer(
      'swe',
      [
        'mini-extra',
        'swebench',
        '--subset',
        dataset,
        '--split',
        'test',
        '--output',
        output,
        '--model',
        'openai/small-4.1',
        '--model-class',
        modelClass,
        '--environment-class',
        'local',
        ...settings,
      ],
      {
        cwd: folder,
        env: {
          OPENAI_API_BASE: server.url,
          OPENAI_API_KEY: 'none',
          MSWEA_CONFIGURED: 'true',
          MSWEA_COST_TRACKING: 'ignore_errors',
        },
      },
    )
    await runPeer(
      'swe',
      [
        'python',
        join(import.meta.dirname, 'swebench_evaluate.py'),
        `${output}/preds.json`,
        runId,
        JSON.stringify(OUTCOMES),
      ],
      { cwd: folder },
    )
    const summary = `openai__small-4.1.${runId}.json`
    const report = jsonIn(join(folder, summary))
    expect(report).toMatchObject({ resolved_instances: 1, error_instances: 1, total_instances: 3 })

    for (const pieces of [['.'], [summary, 'logs', output], [output, summary, 'logs']]) {
      const { call, traces } = await openTestVault()
      for (const piece of pieces)
        expect(await call('imports.run', { suite, paths: [join(folder, piece)] })).toMatchObject({
          rejected: [],
          warnings: [],
        })
      expect(await boardOf(call)).toMatchObject([
        { model: 'openai/small-4.1', traces: 3, score: expect.closeTo(100 / 3, 9) },
      ])
      const [trace] = await traces()
      expect(trace).toMatchObject({
        costUsd: null,
        inputTokens: 2 * FAKE_USAGE.input,
        outputTokens: 2 * FAKE_USAGE.output,
        toolCalls: 2,
      })
      expect((await call('traces.steps', { traceId: trace.traceId })).items).toContainEqual(
        expect.objectContaining({ role: 'tool', text: 'not yet\n', failure: 'Exit code 3' }),
      )
    }
  },
)

test("spans that Python's console exporter prints are one trace", async () => {
  const print = `
import json
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import ConsoleSpanExporter, SimpleSpanProcessor
provider = TracerProvider()
provider.add_span_processor(SimpleSpanProcessor(ConsoleSpanExporter()))
tracer = provider.get_tracer("test")
said = lambda role, text: json.dumps([{"role": role, "parts": [{"type": "text", "content": text}]}])
with tracer.start_as_current_span("agent", attributes={"gen_ai.operation.name": "invoke_agent"}):
    tracer.start_span("chat", attributes={
        "gen_ai.operation.name": "chat", "gen_ai.request.model": "small",
        "gen_ai.usage.input_tokens": 12, "gen_ai.usage.output_tokens": 7,
        "gen_ai.input.messages": said("user", "Two and three?"), "gen_ai.output.messages": said("assistant", "Five"),
    }).end()`
  const { call, importFiles, traces } = await openTestVault()
  await importFiles({ 'spans.json': await runPeer('swe', ['python', '-c', print]) })
  const [{ traceId }, ...others] = await traces()
  expect([await call('traces.get', { traceId }), others]).toMatchObject([
    { model: 'small', output: 'Five', inputTokens: 12, outputTokens: 7 },
    [],
  ])
})
