import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { newMessages } from './transcript.ts'

const use = (id) => ({ type: 'tool_use', id, name: 'Bash', input: {} })
const result = (id, content) => ({ type: 'tool_result', tool_use_id: id, content })
const texts = (steps) => steps.map(({ text }) => text)

test('each message is kept once, however often it is sent and whatever words repeat', async () => {
  const words = fc.constantFrom('yes', 'no', 'again')
  await fc.assert(
    fc.property(fc.array(fc.tuple(words, words, fc.boolean())), (turns) => {
      const hear = newMessages()
      const messages = [{ role: 'user', content: 'again' }]
      const heard = hear({ messages })
      for (const [said, answer, isRetried] of turns) {
        messages.push({ role: 'assistant', content: said }, { role: 'user', content: answer })
        heard.push(...hear({ messages }), ...(isRetried ? hear({ messages }) : []))
      }
      expect(texts(heard)).toEqual(['again', ...turns.map(([, answer]) => answer)])
    }),
    { seed: 1 },
  )
})

test('a result that the agent shortens or regroups is not new, and a side conversation is', () => {
  const hear = newMessages()
  const asked = { role: 'user', content: 'Mend it.' }
  const after = (calls, results) => ({
    messages: [asked, { role: 'assistant', content: calls }, { role: 'user', content: results }],
  })
  hear({ messages: [asked] })
  expect(hear(after([use('a')], [result('a', 'Exit code 2\nlong')]))).toMatchObject([
    { tool: 'Bash', failure: 'Exit code 2' },
  ])
  expect(texts(hear({ system: 'Title it.', messages: [asked] }))).toEqual(['Title it.'])
  expect(texts(hear(after([use('a'), use('b')], [result('a', '[cleared]'), result('b', 'fine')])))).toEqual([
    'fine',
  ])
})

test("a custom tool's result is named after its call", () => {
  const input = [
    { type: 'custom_tool_call', call_id: 'a', name: 'apply_patch', input: '*** Begin Patch' },
    { type: 'custom_tool_call_output', call_id: 'a', output: [{ type: 'input_text', text: 'Done' }] },
  ]
  expect(newMessages()({ input })).toMatchObject([
    { toolCalls: [{ name: 'apply_patch', input: '*** Begin Patch' }] },
    { role: 'tool', tool: 'apply_patch', text: 'Done' },
  ])
})
