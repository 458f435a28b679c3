import { expect, test } from 'vitest'
import { requestBodyFor } from '#core/sources/providers/wire/request-body.ts'
import { startFakeProvider } from '#test/fake-provider.ts'
import { clientFor, question, scripted, WIRES } from './clients.ts'

const IMAGE = 'data:image/png;base64,AAAA'
const schema = {
  type: 'object',
  properties: { a: { type: 'string' } },
  required: ['a'],
  additionalProperties: false,
}
const tool = { name: 'look', description: 'Looks.', parameters: schema }
const FULL = question({
  messages: [
    { role: 'system', text: 'Be brief.' },
    { role: 'user', text: 'See?', images: [IMAGE] },
    { role: 'assistant', text: '', toolCalls: [{ id: 'c', name: 'look', input: { a: 'x' } }] },
    { role: 'tool', text: 'A cat.', toolCallId: 'c' },
  ],
  tools: [tool],
  jsonSchema: { name: 'verdict', schema },
})
const bodyFor = (endpoint, request = FULL) => JSON.parse(requestBodyFor(endpoint, request))

test('a conversation takes the shape of OpenAI chat', () => {
  expect(bodyFor({ kind: 'openai' })).toMatchObject({
    messages: [
      { role: 'system', content: 'Be brief.' },
      {
        role: 'user',
        content: [
          { type: 'text', text: 'See?' },
          { type: 'image_url', image_url: { url: IMAGE } },
        ],
      },
      {
        role: 'assistant',
        tool_calls: [{ id: 'c', type: 'function', function: { name: 'look', arguments: '{"a":"x"}' } }],
      },
      { role: 'tool', tool_call_id: 'c', content: 'A cat.' },
    ],
    tools: [{ type: 'function', function: tool }],
    response_format: { type: 'json_schema', json_schema: { name: 'verdict', schema, strict: true } },
  })
})

test('a conversation takes the shape of OpenAI Responses', () => {
  expect(bodyFor({ kind: 'openai', api: 'responses' })).toMatchObject({
    input: [
      { role: 'system', content: 'Be brief.' },
      {
        role: 'user',
        content: [
          { type: 'input_text', text: 'See?' },
          { type: 'input_image', image_url: IMAGE },
        ],
      },
      { type: 'function_call', call_id: 'c', name: 'look', arguments: '{"a":"x"}' },
      { type: 'function_call_output', call_id: 'c', output: 'A cat.' },
    ],
    tools: [{ type: 'function', ...tool }],
    text: { format: { type: 'json_schema', name: 'verdict', schema, strict: true } },
  })
})

test("a conversation takes Anthropic's shape", () => {
  expect(bodyFor({ kind: 'anthropic' })).toMatchObject({
    system: 'Be brief.',
    max_tokens: 32_000,
    messages: [
      {
        role: 'user',
        content: [
          { text: 'See?' },
          { type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'AAAA' } },
        ],
      },
      { role: 'assistant', content: [{ type: 'tool_use', id: 'c', name: 'look', input: { a: 'x' } }] },
      { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'c', content: 'A cat.' }] },
    ],
    tools: [{ name: 'look', input_schema: schema }],
    output_config: { format: { type: 'json_schema', schema } },
  })
})

test("a conversation takes Gemini's shape", () => {
  expect(bodyFor({ kind: 'gemini' })).toMatchObject({
    systemInstruction: { parts: [{ text: 'Be brief.' }] },
    contents: [
      { role: 'user', parts: [{ text: 'See?' }, { inlineData: { mimeType: 'image/png', data: 'AAAA' } }] },
      { role: 'model', parts: [{ functionCall: { name: 'look', args: { a: 'x' } } }] },
      { role: 'user', parts: [{ functionResponse: { name: 'look', response: { output: 'A cat.' } } }] },
    ],
    tools: [{ functionDeclarations: [{ name: 'look', parametersJsonSchema: schema }] }],
    generationConfig: { responseMimeType: 'application/json', responseJsonSchema: schema },
  })
})

test("a conversation takes Ollama's shape", () => {
  expect(bodyFor({ kind: 'ollama' })).toMatchObject({
    messages: [
      { role: 'system', content: 'Be brief.' },
      { role: 'user', content: 'See?', images: ['AAAA'] },
      { role: 'assistant', tool_calls: [{ function: { name: 'look', arguments: { a: 'x' } } }] },
      { role: 'tool', tool_name: 'look', content: 'A cat.' },
    ],
    tools: [{ type: 'function', function: tool }],
    format: schema,
  })
})

test("calls without ids are paired with their results, and a tool's image follows the last result", () => {
  const toolCalls = ['a', 'b'].map((name) => ({ id: null, name, input: {} }))
  const messages = [
    { role: 'assistant', text: '', toolCalls },
    { role: 'tool', tool: 'b', text: 'B', images: [IMAGE] },
    { role: 'tool', text: '', failure: 'Broke.' },
  ]
  const [calls, results] = bodyFor({ kind: 'anthropic' }, question({ messages })).messages
  expect(results.content).toMatchObject([
    { tool_use_id: calls.content[1].id, content: 'B' },
    { tool_use_id: calls.content[0].id, content: 'Broke.', is_error: true },
    { type: 'image' },
  ])
})

test('a schema that strict mode would reject is sent without it', () => {
  const jsonSchema = { name: 'v', schema: { ...schema, required: [] } }
  expect(bodyFor({ kind: 'openai' }, question({ jsonSchema })).response_format.json_schema.strict).toBe(false)
})

test('an image that is only a link is an error before anything is sent', async () => {
  const { ask, provider } = await scripted({}, [{}])
  const outcome = await ask({ messages: [{ role: 'user', text: '', images: ['cat.png'] }] })
  expect(outcome).toMatchObject({ kind: 'error', message: expect.stringContaining('data URI') })
  expect(provider.calls).toEqual([])
})

const common = { model: 'm', stream: false, temperature: 0 }
const SETTINGS = {
  'openai-chat': { ...common, seed: 0, max_completion_tokens: 50, store: false },
  'openai-responses': { ...common, max_output_tokens: 50, store: false },
  'compatible-chat': { ...common, seed: 0, max_tokens: 50 },
  'compatible-responses': { ...common, max_output_tokens: 50, store: false },
  anthropic: { ...common, max_tokens: 50, 'anthropic-version': '2023-06-01' },
  gemini: { generationConfig: { temperature: 0, seed: 0, maxOutputTokens: 50 }, store: false },
  openrouter: {
    ...common,
    seed: 0,
    max_tokens: 50,
    provider: { data_collection: 'deny', zdr: true, require_parameters: true },
    plugins: [{ id: 'context-compression', enabled: false }],
    'x-openrouter-cache': 'false',
  },
  ollama: {
    model: 'm',
    stream: false,
    truncate: false,
    shift: false,
    options: { temperature: 0, seed: 0, num_predict: 50 },
  },
}

test.each(WIRES)(
  '$wire reports the settings that it sent, and adds no temperature or seed',
  async ({ wire, kind, api }) => {
    const { ask, provider } = await scripted({ kind, api }, [{}])
    const { settings } = await ask({ ...FULL, temperature: 0, seed: 0, maxTokens: 50 })
    expect(settings).toStrictEqual(SETTINGS[wire])
    expect({ ...provider.calls[0].headers, ...provider.calls[0].body }).toMatchObject(settings)
    expect((await ask()).exchanges[0].request).not.toMatch(/temperature|seed/)
  },
)

test.each([
  ['openai', ['', '/', '/v1', '/v1/'], '/v1/chat/completions'],
  ['openai-compatible', ['', '/', '/v1/'], '/v1/chat/completions'],
  ['openai-compatible', ['/gateway/v4/'], '/gateway/v4/chat/completions'],
  ['openai-compatible', ['/openai?api-version=1'], '/openai/chat/completions?api-version=1'],
  ['anthropic', ['', '/v1/'], '/v1/messages'],
  ['gemini', ['', '/v1', '/v1beta/'], '/v1beta/models/m:generateContent'],
  ['openrouter', ['', '/api', '/api/v1/'], '/api/v1/chat/completions'],
  ['ollama', ['', '/api/', '/v1'], '/api/chat'],
])('%s takes a base URL that ends in any of %j', async (kind, endings, path) => {
  const { url, calls } = await startFakeProvider()
  for (const ending of endings)
    await clientFor({ kind, baseUrl: new URL(url).origin + ending }).complete(question(), { maxRetries: 0 })
  expect(calls.map((call) => call.path)).toEqual(endings.map(() => path))
})
