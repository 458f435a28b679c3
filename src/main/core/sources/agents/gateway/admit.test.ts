import { expect, test } from 'vitest'
import { admit } from './admit.ts'

const sent = (body, route = { kind: 'openai', api: 'responses' }, headers = {}) =>
  admit(route, 'small', { model: 'small', ...body }, headers)
const saying = (part) => ({ input: [{ role: 'user', content: [part] }] })

test.each([
  [{ model: undefined }, 'Only the model small'],
  [{ models: ['large'] }, 'The field models'],
  [{ previous_response_id: 'resp_1' }, 'The field previous_response_id'],
  [{ tools: [{ type: 'web_search' }] }, 'The tool web_search'],
  [
    { input: [{ type: 'additional_tools', tools: [{ type: 'namespace', tools: [{ type: 'mcp' }] }] }] },
    'The tool mcp',
  ],
  [saying({ type: 'input_image', image_url: 'https://example.invalid/a.png' }), 'as data'],
  [
    saying({ type: 'tool_result', content: [{ source: { type: 'url', url: 'https://example.invalid' } }] }),
    'as data',
  ],
  [saying({ type: 'input_file', file_id: 'file-1' }), 'as data'],
  [saying({ type: 'video_url', video_url: { url: 'https://example.invalid/a.mp4' } }), 'as data'],
  [saying({ type: 'file', file: { file_data: 'https://example.invalid/a.pdf' } }), 'as data'],
  [
    { input: [{ type: 'computer_call_output', output: { image_url: 'https://example.invalid' } }] },
    'as data',
  ],
  [{ input: [{ type: 'item_reference', id: 'msg_1' }] }, 'sent whole'],
  [{ input: [{ id: 'msg_1' }] }, 'sent whole'],
  [{ service_tier: 'priority' }, "billed above the model's prices"],
  [{ speed: 'fast' }, "billed above the model's prices"],
])('%j is refused', (body, reason) => {
  expect(sent(body)).toContain(reason)
})

test("the agent's own tools and images pass, under Holdfast's privacy settings and without its other headers", () => {
  const body = {
    ...saying({ image_url: 'data:image/png;base64,AA==' }),
    service_tier: 'auto',
    tools: [{ name: 'Bash' }, { type: 'custom' }],
  }
  const headers = { 'openai-beta': 'x', 'openai-project': 'other', authorization: 'Bearer token' }
  const admitted = sent({ ...body, store: true }, undefined, headers)
  expect([admitted.body, admitted.headers]).toEqual([
    { model: 'small', ...body, store: false },
    { 'openai-beta': 'x' },
  ])
  expect(
    sent({ stream: true, provider: { zdr: false } }, { kind: 'openrouter', api: 'chat' }).body,
  ).toMatchObject({
    provider: { zdr: true, data_collection: 'deny' },
    stream_options: { include_usage: true },
  })
})
