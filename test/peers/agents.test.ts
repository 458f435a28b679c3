import { delimiter, join } from 'node:path'
import { expect, test } from 'vitest'
import { repositoryTask, use } from '#test/coding.ts'
import { FAKE_USAGE, startFakeProvider } from '#test/fake-provider.ts'
import { runnableVault } from '#test/runs.ts'
import { afterTest, scratch } from '#test/scratch.ts'
import { openTestVault } from '#test/vault.ts'
import { binOf } from '../../scripts/setup/peers.js'
import { runPeer, strictly } from './peer.ts'

const KEY = 'sk-made-up-3f9a1c77e2'
const FAILING = 'echo not yet; exit 3'
const SHELLS = {
  'claude-code': (command) => use('Bash', { command }),
  codex: (cmd) => use('exec_command', { cmd }),
  'mini-swe-agent': (command) => use('bash', { command }),
}

/** A model that runs these commands in turn, and then says that it is done. */
function running(agent, commands) {
  const replies = commands.map((command, id) => ({
    toolCalls: [{ ...SHELLS[agent](command).toolCalls[0], id: `call_${id}` }],
  }))
  return strictly(() => replies.shift() ?? { text: 'Mended the sign.' })
}

test.each([
  ['claude-code', 'node', 'anthropic', 'claude-opus-4-7', []],
  ['codex', 'node', 'openai', 'gpt-6.2-sol', []],
  ['mini-swe-agent', 'swe', 'openai', 'small', ['echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT']],
])(
  "the template %s mends a task with its maker's own program",
  async (template, peer, kind, model, ending) => {
    const { PATH } = process.env
    process.env.PATH = [binOf(peer), PATH].join(delimiter)
    afterTest(() => Object.assign(process.env, { PATH }))

    const respond = running(template, [FAILING, "sed -i 's/$1 - $2/$1 + $2/' src/sum.sh", ...ending])
    const { call, run, server, traces } = await runnableVault(repositoryTask(), { respond, key: KEY })
    await call('providers.save', { name: 'local', kind, baseUrl: server.url, key: KEY })
    await call('agents.save', { name: template, template, models: [`local/${model}`] })
    await run({ models: [], agents: [template], maxRetries: 0 })

    const [{ traceId }] = await traces()
    const trace = await call('traces.get', { traceId })
    const steps = (await call('traces.steps', { traceId })).items
    expect(trace).toMatchObject({ status: 'completed', score: 100, toolCalls: 2 + ending.length })
    if (ending.length === 0) expect(trace.output).toBe('Mended the sign.')
    expect(steps.filter(({ role }) => role === 'tool').map(({ failure }) => failure)).toEqual([
      'Exit code 3',
      undefined,
    ])
    expect(steps.filter(({ text }) => text.includes('The function add'))).toHaveLength(1)
  },
)

test("Claude Code's and Codex's own logs of one prompt are two attempts at one task", async () => {
  const prompt = 'Mend the sign.'
  const HOME = scratch()
  const anthropic = await startFakeProvider({ respond: running('claude-code', [FAILING]) })
  const printed = await runPeer(
    'node',
    [
      'claude',
      '--print',
      '--output-format',
      'stream-json',
      '--verbose',
      '--model',
      'claude-opus-4-7',
      '--allowedTools',
      'Bash',
      '--',
      prompt,
    ],
    {
      env: { HOME, ANTHROPIC_BASE_URL: anthropic.url.replace('/v1', ''), ANTHROPIC_AUTH_TOKEN: KEY },
    },
  )
  const openai = await startFakeProvider({ respond: running('codex', [FAILING]) })
  const settings = [
    'analytics.enabled=false',
    'check_for_update_on_startup=false',
    'features.plugins=false',
    'web_search=disabled',
    'model_provider=local',
    ...['name=Local', `base_url=${openai.url}`, 'env_key=KEY', 'wire_api=responses'].map(
      (each) => `model_providers.local.${each}`,
    ),
  ]
  await runPeer(
    'node',
    [
      'codex',
      'exec',
      '--model',
      'gpt-6.2-sol',
      '--skip-git-repo-check',
      ...settings.flatMap((each) => ['-c', each]),
      prompt,
    ],
    { env: { HOME, KEY } },
  )

  const { call, importFiles, traces } = await openTestVault()
  const paths = [join(HOME, '.claude/projects'), join(HOME, '.codex/sessions')]
  expect(await call('imports.run', { suite: 'suite', paths })).toMatchObject({
    imported: 2,
    rejected: [],
    warnings: [],
  })
  const usage = { inputTokens: 2 * FAKE_USAGE.input, outputTokens: 2 * FAKE_USAGE.output, toolCalls: 1 }
  const result = JSON.parse(printed.trim().split('\n').at(-1))
  const found = (await traces()).toSorted((a, b) => a.model.localeCompare(b.model))
  expect(found).toMatchObject([
    { model: 'claude-opus-4-7', ...usage, costUsd: result.total_cost_usd },
    { model: 'gpt-6.2-sol', ...usage, task: found[0].task },
  ])

  await importFiles({ 'printed.jsonl': printed }, { suite: 'printed' })
  expect(await traces('printed')).toMatchObject([{ ...usage, costUsd: result.total_cost_usd }])
})
