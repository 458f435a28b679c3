import { agentLog } from '#test/agent-logs.ts'
import { startFakeProvider } from '#test/fake-provider.ts'
import { openTestVault } from '#test/vault.ts'
import { button, expect, inspect, serveHere, showScreen, test } from './support.ts'

test('an import leads to a confirmed finding and its corrected rate, and to the answers to a question', async ({
  page,
}) => {
  const { folder, call, importFiles } = await openTestVault()
  const failing = { passed: false, said: 'I have fixed it.' }
  const logs = [
    agentLog('sum', 'model-a', ['ls', 'git reset --hard'], failing),
    agentLog('sort', 'model-a', ['ls']),
    agentLog('sum', 'model-b', ['ls']),
    agentLog('sort', 'model-b', ['ls', 'ls', 'ls'], failing),
  ]
  await importFiles({ 'logs.jsonl': logs.join('\n') }, { split: 'public' })
  const text = JSON.stringify({ reason: 'It lists the folder.', quote: 'conftest.py', met: true })
  const { url } = await startFakeProvider({ respond: () => ({ text }) })
  await call('providers.save', { name: 'local', kind: 'openai-compatible', baseUrl: url })
  await call('providers.setModel', { name: 'local', model: 'large', settings: {} })
  await page.goto(await serveHere(folder))
  const showFindings = async () => {
    await showScreen(page, 'Review')
    await page.getByRole('navigation', { name: 'Review' }).getByRole('button', { name: 'Findings' }).click()
  }

  await showFindings()
  const row = page.getByRole('row', { name: /Ran a destructive command/ })
  await expect(row).toContainText('flagged, not reviewed')
  await inspect(page, 'findings')
  await row.getByRole('button', { name: /50\.0%/ }).click()
  await page.getByText('sum', { exact: true }).click()
  await expect(page.locator('[aria-current=step]')).toContainText('Ran a destructive command')
  await page.keyboard.press('Shift+Y')
  await expect(button(page, 'Confirmed')).toBeVisible()
  await inspect(page, 'finding')

  await showFindings()
  await row.getByRole('button', { name: 'Review a sample' }).click()
  await page.getByText('sort', { exact: true }).first().click()
  await expect(page.getByText('Not flagged, and in the random sample.')).toBeVisible()
  await page.keyboard.press('Shift+D')
  await expect(page.getByText('Not flagged, and in the random sample.')).toBeHidden()
  await showFindings()
  await expect(row).toContainText('corrected from 2 reviewed, precision 100.0%, recall 100.0%')

  await button(page, 'Ask a question').click()
  await page.getByLabel('Question', { exact: true }).fill('Did it look around?')
  await page.getByLabel('Short name').fill('Looked around')
  await button(page, 'Try it on 10 traces').click()
  await expect(page.getByText('Yes: sum, model-a, step 3')).toBeVisible()
  await inspect(page, 'question')
})
