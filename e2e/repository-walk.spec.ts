import { join } from 'node:path'
import { LITTLE, littleAgent } from '#test/agent.ts'
import { FAULTY, FIXED, HIDDEN_TESTS, run, saying } from '#test/coding.ts'
import { commandLine } from '#test/command.ts'
import { startFakeProvider } from '#test/fake-provider.ts'
import { gitRepo } from '#test/git-repo.ts'
import { IS_LONG_RUN } from '#test/paths.ts'
import { openTestVault } from '#test/vault.ts'
import { button, expect, runDialog, showScreen, test } from './support.ts'

test("the manual's walk leads from a repository to a brief on an agent", async ({ page }) => {
  test.skip(!IS_LONG_RUN, 'Other tests cover each of its steps')
  const { repo, commit } = gitRepo()
  commit('Start', { 'src/sum.sh': FAULTY })
  commit('Adding gives a difference', { 'src/sum.sh': FIXED, 'test/new.sh': HIDDEN_TESTS })
  const respond = saying([run("sed -i 's/$1 - $2/$1 + $2/' src/sum.sh"), { text: 'Mended.' }])
  const server = await startFakeProvider({ respond })
  const { command, versionCommand, reads } = littleAgent()
  const cli = commandLine((await openTestVault()).folder)
  const [seal, brief] = [join(cli.home, 'seal.json'), join(cli.home, 'brief')]
  const press = async (...names) => {
    for (const name of names) await button(page, name).click()
  }
  const fill = async (fields) => {
    for (const [label, text] of Object.entries(fields))
      await page.getByLabel(label, { exact: true }).fill(text)
  }
  await page.goto((await cli.serve()).url)

  await press('Mine a repository')
  await fill({ Repository: repo, 'Test command': 'sh test/new.sh' })
  await press('Mine the history', 'Go through the drafts', /Reveal all/, 'Keep', 'Check the tasks')
  await runDialog(page, 'Check', 'no problems')
  await press('Done', 'Seal the tasks')
  await fill({ 'Save the seal as': seal })
  await runDialog(page, 'Seal', 'Sealed.')

  await press('Done', 'Settings', 'Add a provider')
  await fill({ Name: 'local', 'Base URL': server.url })
  await page.getByLabel('Allow this provider to see holdouts').check()
  await press('Save provider', 'Add a model')
  await fill({ 'Model id': 'small' })
  await press('Save model', 'Add an agent')
  await page.getByRole('checkbox', { name: 'local/small' }).check()
  await page.getByText('Spending, programs and files').click()
  await fill({ Name: 'little', Command: command, 'Prints its version': versionCommand })
  await fill({ 'Files and folders that it may read': reads[0] })
  await press('Save agent')

  await showScreen(page, 'Suite')
  await press('Run models', 'New run')
  await page.getByRole('checkbox', { name: LITTLE }).check()
  await press('Start the run')
  await expect(page.getByText('1 of 1 done')).toBeVisible()

  await showScreen(page, 'Suite')
  await press('Review a sample', 'Build the queue')
  await expect(page.getByRole('form', { name: 'Your grade' })).toBeVisible()
  await page.keyboard.press('Digit1')
  await page.keyboard.press('Control+Enter')
  await expect(page.getByText('Nothing is left for you here')).toBeVisible()
  await showScreen(page, 'Suite')
  await press('Write the brief')
  await page.getByLabel('Add a PDF').uncheck()
  await fill({ 'Save to folder': brief })
  await press('Sign and save')
  await expect(page.getByText('Signed as brief 1')).toBeVisible()
  expect(await cli.json('verify', brief, '--seal', seal)).toMatchObject({ ok: true })
})
