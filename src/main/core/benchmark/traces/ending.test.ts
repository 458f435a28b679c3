import { expect, test } from 'vitest'
import { reclassified } from './ending.ts'

test.each([
  [
    "The call failed: HTTP 400. This model's maximum context length is 8192 tokens. However, you requested 9001 tokens.",
    'context-limit',
  ],
  ['The call failed: HTTP 400. Your input exceeds the context window of this model.', 'context-limit'],
  ['The call failed: HTTP 400. prompt is too long: 210000 tokens > 200000 maximum', 'context-limit'],
  [
    'The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).',
    'context-limit',
  ],
  [
    'request (3000 tokens) exceeds the available context size (2048 tokens), try increasing it',
    'context-limit',
  ],
  ['litellm.ContextWindowExceededError: too much', 'context-limit'],
  ['Invalid prompt: your prompt was flagged as potentially violating our usage policy.', 'refused'],
  [
    "The response was filtered due to the prompt triggering Azure OpenAI's content management policy.",
    'refused',
  ],
  ['AgentSafetyRefusalError: no', 'refused'],
  ['NonZeroAgentExitCodeError: Command failed (exit 1)', 'crashed'],
  [
    'The call failed after 9 attempts: throttled (HTTP 429). Rate limit reached: token limit of 30000 tokens',
    null,
  ],
  ['The call failed after 9 attempts: context deadline exceeded', null],
  ['ApiRateLimitError: slow down', null],
  ['EnvironmentStartTimeoutError', null],
])('a stored error that says "%s" was ended by %s', (statusDetail, endedBy) => {
  const facts = { status: 'error', statusDetail }
  expect(reclassified({ facts })).toEqual(endedBy ? { status: 'failed', statusDetail, endedBy } : facts)
})

test("a stored error is also told by its provider's label, unless it was stored as a fault", () => {
  const calls = [{ exchanges: [{ status: 400, response: '{"error": {"code": "context_length_exceeded"}}' }] }]
  const facts = { status: 'error', statusDetail: 'The call failed: HTTP 400.' }
  expect(reclassified({ facts, calls }).status).toBe('failed')
  expect(reclassified({ facts: { ...facts, endedBy: 'fault' }, calls }).status).toBe('error')
})
