import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'csv-parse/sync'
import { commandLine } from '#test/command.ts'
import { LACKS_LLAMA, startLlamaServer } from '#test/llama-server.ts'
import { LACKS_REAL_TRACES, REAL_TRACES } from '#test/paths.ts'
import { afterTest, filesHolding } from '#test/scratch.ts'
import { openTestVault } from '#test/vault.ts'
import {
  button,
  drawLate,
  drop,
  expect,
  inspect,
  runDialog,
  serveHere,
  showScreen,
  startImport,
  test,
  typeInMonaco,
} from './support.ts'

async function openEmptyVault(page) {
  const { folder } = await openTestVault()
  await page.goto(await serveHere(folder))
  await expect(button(page, 'Write a new suite')).toBeVisible()
  return commandLine(folder)
}

const CAPITALS = { peru: 'Lima', ghana: 'Accra', nepal: 'Kathmandu' }

test('a custodian writes three tasks, seals them, runs llama.cpp, audits the tasks and issues a brief', async ({
  page,
}) => {
  test.skip(LACKS_LLAMA, 'llama-server or its model is not here')
  const llama = await startLlamaServer({ key: '' })
  afterTest(llama.stop)
  await drawLate(page)
  const cli = await openEmptyVault(page)
  const [seal, brief] = [join(cli.home, 'capitals.seal.json'), join(cli.home, 'brief')]

  await button(page, 'Write a new suite').click()
  await page.getByLabel('Id', { exact: true }).fill('capitals')
  for (const number of [1, 2]) {
    await button(page, 'Add a component').click()
    await page.getByLabel(`Component ${number}`, { exact: true }).fill('facts')
  }
  await expect(button(page, 'Create suite')).toBeDisabled()
  for (const number of [2, 1]) await button(page, `Remove component ${number}`).click()
  await button(page, 'Create suite').click()
  for (const [country, capital] of Object.entries(CAPITALS)) {
    await button(page, 'New task').click()
    await button(page, 'Advanced').click()
    await page.getByLabel('Task id').fill(country)
    await typeInMonaco(page, 'Prompt text', `Name the capital of ${country}.`)
    await page.getByRole('group', { name: 'Check 1' }).getByLabel('Text').fill(capital)
    await page.getByText('Advanced').click()
    await page.getByLabel('Token budget').fill('8')
    await button(page, 'Save task').click()
    await button(page, 'Back to the tasks').click()
  }
  await button(page, 'Seal the tasks').click()
  await page.getByLabel('Save the seal as').fill(seal)
  await runDialog(page, 'Seal', 'Sealed. Send')
  await button(page, 'Done').click()

  await showScreen(page, 'Runs')
  await button(page, 'Set up a model').click()
  await button(page, 'Add a provider').click()
  await page.getByLabel('Name', { exact: true }).fill('local')
  await page.getByLabel('Base URL').fill(llama.url)
  await page.getByLabel('Allow this provider to see holdouts').check()
  await button(page, 'Save provider').click()
  await button(page, 'Test').click()
  await expect(page.getByText('It lists 1 model')).toBeVisible()
  await button(page, 'Add a model').click()
  await expect(page.getByLabel('Model id')).toHaveValue('tiny-random.gguf')
  await button(page, 'Save model').click()
  await showScreen(page, 'Runs')
  await button(page, 'New run').click()
  await page.getByRole('checkbox', { name: 'local/tiny-random.gguf' }).check()
  await button(page, 'Start the run').click()
  await expect(page.getByText('3 of 3 done')).toBeVisible()

  await showScreen(page, 'Audit')
  for (const country of Object.keys(CAPITALS)) await expect(page.getByRole('main')).toContainText(country)
  await inspect(page, 'first-audit')
  await showScreen(page, 'Brief')
  await page.getByLabel('Add a PDF').uncheck()
  await page.getByLabel('Save to folder').fill(brief)
  await button(page, 'Sign and save').click()
  await expect(page.getByText('Signed as brief 1')).toBeVisible()
  expect(await cli.json('verify', brief, '--seal', seal)).toMatchObject({ ok: true })
  expect(readFileSync(join(brief, 'brief.md'), 'utf8')).toContain('local/tiny-random.gguf')
  expect(filesHolding(brief, ['capital of', 'Accra', 'Kathmandu'])).toEqual([])
})

test('an engineer drops in the real traces, finds why one model failed where another passed, and exports the notes', async ({
  page,
}) => {
  test.skip(LACKS_REAL_TRACES, 'The real traces are not beside the checkout')
  const [winner, loser] = ['google/gemini-2.5-pro', 'openai/gpt-5']
  const note = 'It gives the opposite answer, and no reason.'
  const { home } = await openEmptyVault(page)
  const dialog = page.getByRole('dialog')

  await drop(page, [REAL_TRACES])
  await startImport(page)
  await expect(dialog).toContainText(/Imported 4,\d{3} traces/, { timeout: 90_000 })
  await button(page, 'View the suite').click()

  await button(page, /^Show more of/).click()
  await page.getByTitle(`Where ${winner} did better than ${loser}`).click()
  const failures = page.getByRole('button', { name: `${loser} Holdout Not passed` })
  await expect(failures.first()).toBeVisible()
  await inspect(page, 'failures')
  await failures.first().click()
  await button(page, 'Reveal this task').click()
  const task = await page.getByRole('heading', { level: 1 }).textContent()
  await expect(page.getByRole('region', { name: 'Ledger' })).toContainText('0.0 of 100')
  await page.getByLabel('Rejected').check()
  await page.getByLabel('Note', { exact: true }).fill(note)
  await button(page, 'Save').click()
  await expect(page.getByText('Saved', { exact: true })).toBeVisible()
  await button(page, 'All its traces').click()
  await page.getByRole('button', { name: `${winner} Holdout Passed` }).click()
  await expect(page.getByRole('region', { name: 'Ledger' })).toContainText('100.0 of 100')

  await button(page, 'Back to the traces').click()
  await page.getByLabel('Grade', { exact: true }).selectOption('Graded')
  await button(page, 'Data').click()
  await page.getByRole('menuitem', { name: 'Export' }).click()
  await dialog.getByLabel('Save as').fill(join(home, 'notes.csv'))
  await dialog.getByLabel('Include holdouts').check()
  await dialog.getByLabel('Recipient').fill('The team')
  await runDialog(page, 'Export', 'Wrote 1 trace')
  expect(parse(readFileSync(join(home, 'notes.csv')), { columns: true, bom: true })).toMatchObject([
    { task, model: loser, grades: expect.stringContaining(note) },
  ])
})
