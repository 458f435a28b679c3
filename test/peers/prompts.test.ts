import { globSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { startFakeProvider } from '#test/fake-provider.ts'
import { scratch } from '#test/scratch.ts'
import { openTestVault } from '#test/vault.ts'
import { boardOf, jsonIn, runPeer, strictly } from './peer.ts'

const suite = 'suite'
const respond = strictly(({ prompt }) => ({ text: /[13]/.test(prompt) ? 'no' : 'ok' }))

test.each(['out', 'out/nightly.json'])(
  "lm-eval's samples give its own score and model, with --output_path %s",
  async (output) => {
    const server = await startFakeProvider({ respond })
    const cwd = scratch({
      'quiz.jsonl': [0, 1, 2, 3, 4]
        .map((n) => JSON.stringify({ question: `Question ${n}`, answer: 'ok' }))
        .join('\n'),
      'tasks/quiz.yaml': {
        task: 'quiz',
        dataset_path: 'json',
        dataset_kwargs: { data_files: { test: 'quiz.jsonl' } },
        test_split: 'test',
        output_type: 'generate_until',
        doc_to_text: 'question',
        doc_to_target: 'answer',
        metric_list: [{ metric: 'exact_match' }],
      },
    })
    const model = [
      '--model',
      'local-chat-completions',
      '--model_args',
      `model=small,base_url=${server.url}/chat/completions`,
    ]
    await runPeer(
      'lm-eval',
      [
        'lm-eval',
        ...model,
        '--apply_chat_template',
        '--tasks',
        'quiz',
        '--include_path',
        'tasks',
        '--log_samples',
        '--output_path',
        output,
      ],
      { cwd },
    )
    const stated = jsonIn(globSync(join(cwd, 'out/**/*.json'))[0]).results.quiz['exact_match,none']

    const { call } = await openTestVault()
    expect(await call('imports.run', { suite, paths: [join(cwd, 'out')] })).toMatchObject({
      imported: 5,
      rejected: [],
      warnings: [],
    })
    expect([stated, await boardOf(call)]).toMatchObject([0.6, [{ model: 'small', score: 60 }]])
  },
)

test("promptfoo's JSON and CSV both give its own count of passes", async () => {
  const server = await startFakeProvider({ respond })
  const cwd = scratch({
    'config.json': {
      prompts: ['Answer this,\n"briefly": {{q}}'],
      providers: [{ id: 'openai:chat:small', config: { apiBaseUrl: server.url, apiKey: 'none' } }],
      tests: [0, 1, 2, 3, 4].map((n) => ({
        vars: { q: `Question ${n}` },
        assert: [{ type: 'equals', value: 'ok' }],
      })),
    },
  })
  await runPeer(
    'node',
    [
      'promptfoo',
      'eval',
      '--config',
      'config.json',
      '--no-cache',
      '--no-share',
      '--output',
      'out.json',
      'out.csv',
    ],
    { cwd, exits: [100] },
  )
  const { successes } = jsonIn(join(cwd, 'out.json')).results.stats
  const { call } = await openTestVault()
  for (const format of ['json', 'csv']) {
    expect(await call('imports.run', { suite: format, paths: [join(cwd, `out.${format}`)] })).toMatchObject({
      imported: 5,
      rejected: [],
      warnings: [],
    })
    expect([successes, await boardOf(call, format)]).toMatchObject([
      3,
      [{ model: 'openai:chat:small', passRate: 60 }],
    ])
  }
})
