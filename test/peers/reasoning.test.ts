import { isDeepStrictEqual } from 'node:util'
import { expect, test } from 'vitest'
import { repositoryTask } from '#test/coding.ts'
import { startFakeProvider } from '#test/fake-provider.ts'
import { runnableVault } from '#test/runs.ts'
import { scratch } from '#test/scratch.ts'
import { runPeer, strictly } from './peer.ts'

const TASK = `
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.solver import generate, use_tools
from inspect_ai.tool import ToolDef

async def listing() -> str:
    return "src/sum.sh"

@task
def loop():
    tool = ToolDef(listing, name="list", description="Lists files.", parameters={})
    return Task(dataset=[Sample(input="Look twice.")], solver=[use_tools(tool), generate()])
`

const TURNS = [
  { reasoning: 'First look around.', toolCalls: [{ id: 'call_1', name: 'list', input: {} }] },
  { reasoning: 'Look once more.', text: 'Again.', toolCalls: [{ id: 'call_2', name: 'list', input: {} }] },
  { reasoning: 'That should do.', text: 'Done.' },
]

const APIS = [
  {
    name: 'chat',
    kind: 'openai-compatible',
    model: 'deepseek-reasoner',
    prefix: 'openai-api/local',
    env: 'LOCAL',
  },
  { name: 'responses', kind: 'openai', model: 'gpt-5', prefix: 'openai', env: 'OPENAI' },
  { name: 'anthropic', kind: 'anthropic', model: 'claude-opus-4-6', prefix: 'anthropic', env: 'ANTHROPIC' },
  { name: 'gemini', kind: 'gemini', model: 'gemini-3-pro-preview', prefix: 'google', env: 'GOOGLE' },
]

const AUTO = 'Inspect states the default, which lets the model choose a tool'
const STREAM = 'Streaming is a setting of the model, and changes no answer'
// Each setting in which the two differ, and why. Their prompts and tools differ as their tasks do.
const EXPLAINED = {
  chat: { tool_choice: AUTO, stream: STREAM },
  responses: { stream: STREAM },
  anthropic: {
    tool_choice: AUTO,
    stream: STREAM,
    max_tokens: 'Inspect adds 16,000 for a high effort; here the cap is a setting of its own',
    cache_control: 'Holdfast marks the last two turns one by one, which gateways pass on too',
  },
  gemini: {
    toolConfig: AUTO,
    safetySettings: "Inspect turns the filters off; Holdfast leaves what a buyer's own calls would meet",
    store: 'Holdfast asks that a prompt is not logged',
  },
}

/** Google takes either spelling of a field. */
const camelled = (body) =>
  JSON.parse(
    JSON.stringify(body).replace(
      /"(include|thinking)_(thoughts|level)"/g,
      (_, a, b) => `"${a}${b[0].toUpperCase()}${b.slice(1)}"`,
    ),
  )

/** The reasoning, signatures and calls that a request hands back, in order. */
function handedBack({ body }) {
  const pieces = []
  JSON.stringify(body.messages ?? body.input ?? body.contents, (name, value) => {
    if (/^(reasoning_content|encrypted_content|thinking|signature|thoughtSignature)$/.test(name))
      pieces.push(`${name} ${value}`)
    return value
  })
  const text = JSON.stringify(body)
  return { reasoning: pieces.sort(), calls: text.match(/call_\d/g), said: text.includes('Again') }
}

test.each(APIS)(
  'on $name, a tool loop hands back what Inspect hands back',
  async ({ name, kind, model, prefix, env }) => {
    let turn = 0
    const server = await startFakeProvider({
      respond: strictly(({ path, body }) =>
        path.includes('count_tokens')
          ? { raw: { body: { input_tokens: 3 } } }
          : body.tools
            ? TURNS[Math.min(turn++, 2)]
            : {},
      ),
    })
    const baseUrl = ['chat', 'responses'].includes(name) ? server.url : server.url.replace('/v1', '')
    const flags = `--model ${prefix}/${model} --model-base-url ${baseUrl} --reasoning-effort high --display none --max-retries 0`
    await runPeer('inspect', ['inspect', 'eval', 'task.py', ...flags.split(' ')], {
      cwd: scratch({ 'task.py': TASK }),
      env: { [`${env}_API_KEY`]: 'none' },
    })
    const theirs = server.calls.splice(0).filter(({ body }) => body.tools)
    turn = 0
    const { call, run } = await runnableVault(repositoryTask())
    await call('providers.save', { name: 'maker', kind, baseUrl, key: 'a-loopback-key' })
    await call('providers.setModel', { name: 'maker', model, settings: { effort: 'high' } })
    await run({ models: [`maker/${model}`] })
    const ours = server.calls.slice(0, 3)
    expect(ours.map(handedBack)).toEqual(theirs.map(handedBack))
    expect(handedBack(ours[2]).reasoning.length).toBeGreaterThanOrEqual(2)

    const [one, other] = [ours[2], theirs[2]].map(
      ({ body: { messages, input, contents, system, systemInstruction, tools, ...settings } }) =>
        camelled(settings),
    )
    const differing = Object.keys({ ...one, ...other }).filter(
      (field) => !isDeepStrictEqual(one[field], other[field]),
    )
    expect([ours[2].path, differing.sort()]).toEqual([theirs[2].path, Object.keys(EXPLAINED[name]).sort()])
  },
)
