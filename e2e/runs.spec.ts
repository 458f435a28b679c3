import { join } from 'node:path'
import { startFakeProvider } from '#test/fake-provider.ts'
import { ROOT } from '#test/paths.ts'
import { ANSWERS } from '#test/suites.ts'
import { openTestVault } from '#test/vault.ts'
import { button, choose, expect, inspect, serveHere, showScreen, test } from './support.ts'

const KEY = 'sk-window-0123456789'

test('a custodian sets up a provider, runs two models through faults, pauses, resumes and replays', async ({
  page,
}) => {
  const gate = Promise.withResolvers()
  let isBroken = true
  const respond = async ({ body, model, prompt, index }) => {
    if (body.response_format)
      return {
        text: JSON.stringify({ reason: 'It counts the failures.', quote: 'It failed twice.', met: true }),
      }
    if (index === 0) return { fault: 'throttle' }
    if (index > 5) await gate.promise
    if (isBroken && model === 'fake-small' && prompt.includes('attached log')) return { fault: 'bad-request' }
    return { text: prompt.includes('attached log') ? 'ledger-cache' : ANSWERS.right }
  }
  const server = await startFakeProvider({ key: KEY, respond })
  const { call, folder } = await openTestVault()
  await call('suites.add', { path: join(ROOT, 'examples/tool-failures') })
  const answers = []
  page.on(
    'response',
    (response) => response.url().endsWith('/call') && answers.push(response.text().catch(() => '')),
  )
  await page.goto(await serveHere(folder))

  await test.step('set up a provider and its models', async () => {
    await showScreen(page, 'Runs')
    await button(page, 'Set up a model').click()
    await button(page, 'Add a provider').click()
    await page.getByLabel('Name', { exact: true }).fill('local')
    await page.getByLabel('Base URL').fill(server.url)
    await page.getByLabel('Key', { exact: true }).fill(KEY)
    await inspect(page, 'provider')
    await button(page, 'Save provider').click()
    await expect(page.getByText('key in the vault')).toBeVisible()
    expect(server.connections()).toBe(0)
    await button(page, 'Test').click()
    await expect(page.getByText('It lists 2 models')).toBeVisible()
    for (const model of ['fake-large', 'fake-small']) {
      await button(page, 'Add a model').click()
      await page.getByLabel('Model id').fill(model)
      await page.getByLabel('Input price').fill('2.5')
      await page.getByLabel('Output price').fill('10')
      await button(page, 'Save model').click()
      await expect(button(page, model)).toBeVisible()
    }
    await inspect(page, 'providers')
  })

  await test.step('a model is not added twice, and a new address warns of the key', async () => {
    await button(page, 'Add a model').click()
    await page.getByLabel('Model id').fill('fake-large')
    await expect(button(page, 'Save model')).toBeDisabled()
    await inspect(page, 'model')
    await button(page, 'Close').click()
    await button(page, 'Edit').click()
    await page.getByLabel('Base URL').fill(`${server.url}/other`)
    await expect(page.getByText('The stored key will be dropped')).toBeVisible()
    await page.getByText('Proxy, certificates and headers').click()
    await inspect(page, 'provider')
    await button(page, 'Close').click()
  })

  const plan = async () => {
    await showScreen(page, 'Runs')
    await button(page, 'New run').click()
    for (const model of ['local/fake-large', 'local/fake-small'])
      await page.getByRole('checkbox', { name: model }).check()
  }

  await test.step('holdouts are refused until they are allowed', async () => {
    await plan()
    await expect(page.getByRole('alert')).toContainText('not allowed to see holdouts')
    await expect(button(page, 'Start the run')).toBeDisabled()
    await button(page, 'Close').click()
    await button(page, 'Settings').click()
    await button(page, 'Edit').click()
    await page.getByLabel('Allow this provider to see holdouts').check()
    await button(page, 'Save provider').click()
    await expect(page.getByText('May see holdouts')).toBeVisible()
  })

  await test.step('run, pause, resume, and rerun the errors', async () => {
    await plan()
    await page.getByLabel('Judge').selectOption('local/fake-large')
    await page.getByLabel('Attempts per task').fill('0')
    await expect(page.getByRole('alert')).toContainText('is a whole number')
    await expect(button(page, 'Start the run')).toBeDisabled()
    await page.getByLabel('Attempts per task').fill('2')
    await expect(page.getByText(/16 calls\. Estimated cost: \$0\./)).toBeVisible()
    await inspect(page, 'new-run')
    await button(page, 'Start the run').click()
    await expect(page.getByLabel('In flight').first()).toBeVisible()
    await expect(page.getByRole('region', { name: 'Retries' })).toContainText(/429.*waited/)
    await inspect(page, 'run')
    await button(page, 'Pause').click()
    await expect(button(page, 'Stopping…')).toBeVisible()
    await expect(page.getByText(/The run pauses once .* under way/)).toBeVisible()
    gate.resolve()
    await button(page, 'Resume').click()
    await expect(page.getByText('16 of 16 done')).toBeVisible()
    await inspect(page, 'run-finished')
    isBroken = false
    await button(page, 'Rerun 2 errors').click()
    await expect(page.getByText('2 of 2 done')).toBeVisible()
  })

  await test.step("read a judged trace's calls, and replay its task", async () => {
    await showScreen(page, 'Traces')
    await button(page, /^give-up · seed 1.*fake-large/).click()
    await button(page, 'Reveal this task').click()
    await expect(page.getByRole('region', { name: 'Ledger' })).toContainText('Judge: local/fake-large')
    await page.getByRole('tab', { name: 'Calls' }).click()
    await page.getByText('Attempt 1:').first().click()
    await inspect(page, 'calls')
    await button(page, 'Version 1').click()
    await expect(page.getByRole('region', { name: 'Exposures' })).toContainText(
      'Sent to the judge local/fake-large, 4 times',
    )
    await server.close()
    await choose(page, 'More', 'Replay its traces')
    await page.getByRole('dialog').getByRole('button', { name: 'Replay', exact: true }).click()
    await expect(page.getByText('4 identical, 0 diverged.')).toBeVisible()
  })
  expect((await Promise.all(answers)).join()).not.toContain(KEY)
})
