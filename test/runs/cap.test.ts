import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { numberedTasks, runnableVault } from '#test/runs.ts'

const PRICES = { inputPrice: 20, outputPrice: 100 }

/** A server that bills what it was asked for, even where its answer is lost or says nothing of its usage. */
function billingServer(behaviours) {
  const bill = { usd: 0, caps: new Set() }
  const respond = ({ body, prompt, index }) => {
    const { share, ending } = behaviours[index % behaviours.length]
    if (ending === 'turned away') return { raw: { status: 400, body: { error: { message: 'No.' } } } }
    const usage = { prompt_tokens: prompt.length, completion_tokens: Math.ceil(share * body.max_tokens) }
    bill.usd += (usage.prompt_tokens * PRICES.inputPrice + usage.completion_tokens * PRICES.outputPrice) / 1e6
    bill.caps.add(body.max_tokens)
    if (ending === 'silent') return { delayMs: 600_000 }
    const choices = [{ message: { content: 'ok' }, finish_reason: 'stop' }]
    return { raw: { body: { choices, usage: ending === 'no usage' ? undefined : usage } } }
  }
  return { bill, respond }
}

test('no mix of long answers, time-outs, resumes and reruns passes a cap, or shortens an answer', async () => {
  const behaviour = fc.record({
    share: fc.constantFrom(0.01, 0.5, 1),
    ending: fc.constantFrom('whole', 'whole', 'no usage', 'silent', 'turned away'),
  })
  const plan = fc.record({
    behaviours: fc.array(behaviour, { minLength: 1, maxLength: 6 }),
    maxOutput: fc.constantFrom(null, 4000, 20_000),
    capUsd: fc.integer({ min: 1, max: 15 }),
    concurrency: fc.integer({ min: 1, max: 8 }),
  })
  let wasNearCap = false
  const property = fc.asyncProperty(plan, async ({ behaviours, maxOutput, capUsd, concurrency }) => {
    const { bill, respond } = billingServer(behaviours)
    const { call, run } = await runnableVault(numberedTasks(6), { respond })
    await call('providers.setModel', {
      name: 'local',
      model: 'small',
      settings: { ...PRICES, maxOutput, timeoutSeconds: 0.1 },
    })
    let summary = await run({ capUsd, concurrency, maxRetries: 0 })
    for (const _ of [1, 2]) {
      if (summary.state === 'finished' && summary.errors === 0) break
      const next =
        summary.state === 'finished' ? await call('runs.rerunErrors', { run: summary.run }) : summary
      summary = await call('runs.execute', { run: next.run })
    }
    expect(bill.usd).toBeLessThanOrEqual(capUsd)
    expect(summary.chargedUsd).toBeGreaterThanOrEqual(bill.usd - 1e-9)
    expect([...bill.caps].filter((each) => each !== (maxOutput ?? 32_000))).toEqual([])
    wasNearCap ||= bill.usd > 0.7 * capUsd
  })
  await fc.assert(property, { seed: 20261231, numRuns: 20 })
  expect(wasNearCap).toBe(true)
})

test('a run pauses where a full answer would not fit, and goes on once its cap is lifted', async () => {
  const { call, run, server } = await runnableVault(numberedTasks(1))
  await call('providers.setModel', { name: 'local', model: 'small', settings: PRICES })
  expect(await run({ capUsd: 3 })).toMatchObject({
    state: 'paused',
    reasons: [expect.stringContaining('could cost $3.20')],
  })
  expect(await call('runs.execute', { run: 1, capUsd: null })).toMatchObject({
    state: 'finished',
    capUsd: null,
  })
  expect(server.calls.map(({ body }) => body.max_tokens)).toEqual([undefined])
})
