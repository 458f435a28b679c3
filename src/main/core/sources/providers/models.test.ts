import { expect, test } from 'vitest'
import { costOf } from './models.ts'
import { anthropic } from './wire/adapters/anthropic.ts'

test("Anthropic's cache is charged for reads, and for writes by how long they are kept", () => {
  const usage = {
    input_tokens: 1e6,
    cache_read_input_tokens: 2e6,
    cache_creation_input_tokens: 5e6,
    cache_creation: { ephemeral_5m_input_tokens: 4e6, ephemeral_1h_input_tokens: 1e6 },
    output_tokens: 1e6,
  }
  const { reply } = anthropic.read([{ content: [], stop_reason: 'end_turn', usage }], '')
  expect(reply.inputTokens).toBe(8e6)
  expect(costOf({ inputPrice: 3, cachedPrice: 0.3, outputPrice: 15 }, reply)).toBeCloseTo(
    3 + 0.6 + 15 + 6 + 15,
  )
})
