import { LITTLE, littleAgent } from '#test/agent.ts'
import { repositoryTask, run, saying } from '#test/coding.ts'
import { runnableVault } from '#test/runs.ts'
import { button, expect, inspect, serveHere, showScreen, test } from './support.ts'

test('a custodian adds an agent, runs it, and reads its steps and calls', async ({ page }) => {
  const replies = [
    run("sed -i 's/$1 - $2/$1 + $2/' src/sum.sh; sh test/old.sh"),
    { text: 'Mended the sign.' },
  ]
  const { call, folder } = await runnableVault(repositoryTask(), { respond: saying(replies) })
  await call('providers.setModel', {
    name: 'local',
    model: 'small',
    settings: { inputPrice: 100, outputPrice: 400 },
  })
  const { command, versionCommand, reads } = littleAgent()
  await page.goto(await serveHere(folder))

  await button(page, 'Settings').click()
  await button(page, 'Add an agent').click()
  await page.getByLabel('Template').selectOption('Codex CLI')
  await expect(page.getByLabel('Command')).toHaveValue(/codex exec/)
  await page.getByRole('checkbox', { name: 'local/small' }).check()
  await inspect(page, 'agent')
  await page.getByLabel('Name', { exact: true }).fill('little')
  await page.getByLabel('Command').fill(command)
  await page.getByLabel('Prints its version').fill(versionCommand)
  await button(page, 'Save agent').click()
  await expect(page.getByRole('alert')).toContainText("The agent little can't start")
  await page.getByText('Spending, programs and files').click()
  await page.getByLabel('Files and folders that it may read').fill(reads[0])
  await button(page, 'Save agent').click()
  await expect(page.getByRole('region', { name: 'Agent little' })).toContainText('little@1.0.0')
  await inspect(page, 'agents')

  await showScreen(page, 'Runs')
  await button(page, 'New run').click()
  await page.getByRole('checkbox', { name: LITTLE }).check()
  await button(page, 'Start the run').click()
  await expect(page.getByText('1 of 1 done')).toBeVisible()
  await showScreen(page, 'Traces')
  await button(page, /^sum · seed 1.*little/).click()
  await page.getByRole('tab', { name: 'Transcript' }).click()
  await expect(page.getByText('ok - same echoes').first()).toBeVisible()
  await page.getByRole('tab', { name: 'Calls' }).click()
  await expect(page.getByText(/Step 3: 12 tokens in, 7 out, \$0\.004/)).toBeVisible()
})
