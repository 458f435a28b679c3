import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { zipped } from '#test/harnesses.ts'
import { scratch } from '#test/scratch.ts'
import { openTestVault } from '#test/vault.ts'
import { button, drop, expect, inspect, serveHere, showScreen, startImport, test } from './support.ts'

test('a zipped table is previewed, mapped, imported, exported and withdrawn', async ({ page }) => {
  const { folder } = await openTestVault()
  const files = scratch({
    'march.zip': await zipped({
      'march.csv':
        'Case;model;Points;Team;output\nrefund;openai/GPT-4o;80;red;"{""sum"": ""2*3*4""}"\nlogin;gpt-4o;100;red;\nexport;gpt-4o;lots;blue;',
    }),
    'tests.yaml': '- vars: { text: Say hello }\n  assert: [{ type: javascript, value: "output.length < 9" }]',
    'cases.csv': 'id,Case,Gold\ngreet,Say hello,hello',
  })
  await page.goto(await serveHere(folder))
  await expect(page.getByText('What do you start from?')).toBeVisible()
  await drop(page, [join(files, 'march.zip')])
  const dialog = page.getByRole('dialog')
  await dialog.getByLabel('Case').selectOption('task')
  await dialog.getByLabel('Points').selectOption('score')
  await expect(dialog).toContainText('2 traces of 2 tasks: 1 passed, 1 not passed.')
  await dialog.getByLabel('openai/GPT-4o', { exact: true }).selectOption('gpt-4o')
  await expect(dialog.getByRole('table')).not.toContainText('openai')
  await expect(dialog).toContainText('score "lots" is not a number')
  await inspect(page, 'import-preview')
  await startImport(page)
  await button(page, 'View the suite').click()
  await expect(page.getByText('1 model')).toBeVisible()

  const choose = async (item) => {
    await button(page, 'Data').click()
    await page.getByRole('menuitem', { name: item }).click()
  }
  await choose('Export')
  await dialog.getByLabel('Save as').fill(join(files, 'out.csv'))
  await button(page, 'Export').click()
  await expect(dialog).toContainText('Nothing was written')
  await dialog.getByLabel('Include holdouts').check()
  await dialog.getByLabel('Recipient').fill('Our archive')
  await inspect(page, 'export')
  await button(page, 'Export').click()
  await expect(dialog).toContainText('2 holdouts are now recorded as exposed')
  expect(readFileSync(join(files, 'out.csv'), 'utf8')).toContain('"refund","gpt-4o"')
  await button(page, 'Done').click()

  await showScreen(page, 'Traces')
  await button(page, /refund/).click()
  await button(page, 'Reveal this task').click()
  // As it was written, where Markdown would have eaten the stars.
  await expect(page.locator('.step.assistant')).toContainText('{"sum": "2*3*4"}')

  await showScreen(page, 'Suite')
  await choose('Past imports')
  await expect(button(page, 'Withdraw…')).toBeVisible()
  await inspect(page, 'past-imports')
  await button(page, 'Withdraw…').click()
  await dialog.getByLabel('Reason').fill('The wrong month')
  await button(page, 'Withdraw').click()
  await expect(dialog).toContainText('Withdrew 2 traces and 2 tasks.')
  await button(page, 'Done').click()
  await button(page, 'Close').click()
  await choose('Delete this empty suite')
  await button(page, 'Delete').click()
  await expect(page.getByRole('dialog')).toBeHidden()
  await expect(button(page, 'Data')).toBeHidden()
  await drop(page, [join(files, 'out.csv')])
  await startImport(page)
  await button(page, 'View the suite').click()

  await choose('Add a task list')
  await dialog.getByLabel('File').fill(join(files, 'tests.yaml'))
  await inspect(page, 'task-list')
  await button(page, 'Add').click()
  await expect(dialog).toContainText('javascript: output.length < 9')
  await button(page, 'Done').click()

  await choose('Add a task list')
  await dialog.getByLabel('File').fill(join(files, 'cases.csv'))
  await button(page, 'Add').click()
  await expect(dialog.getByRole('alert')).toContainText('under “Other headers”')
  const headers = dialog.getByLabel('Other headers')
  await headers.fill('Case=prompt\nGold')
  await expect(headers).toHaveJSProperty('validationMessage', 'Write “Gold” as HEADER=COLUMN.')
  await headers.fill('Case = prompt\n\nGold=target')
  await button(page, 'Add').click()
  await button(page, 'Done').click()
  await expect(button(page, /^greet/)).toBeVisible()
})

test('the window asks for a scale, a model and whether a sheet corrects, and forgets the answers for the next files', async ({
  page,
}) => {
  const { folder } = await openTestVault()
  const sheet = (last) =>
    join(
      scratch({
        'ratings.csv': `Task ID,gpt-4o,claude,Cost\nrefund,5,3,0.2\nlogin,2,${last},0.1\nAverage,3.5,2,`,
      }),
      'ratings.csv',
    )
  const verdicts = (first) =>
    join(scratch({ 'eval_results.json': { 'x-1': first, 'x-2': true } }), 'eval_results.json')
  await page.goto(await serveHere(folder))
  await expect(page.getByText('What do you start from?')).toBeVisible()
  const dialog = page.getByRole('dialog')
  const more = async (file) => {
    await button(page, 'Import more').click()
    await drop(page, [file])
  }

  await drop(page, [sheet(1)])
  await expect(dialog).toContainText('the scores may not run from 0 to 100')
  await expect(dialog.getByLabel('Task ID')).toHaveValue('task')
  await dialog.getByLabel('Score scale').fill('1-5')
  await expect(dialog).toContainText('4 traces of 2 tasks')
  await inspect(page, 'import-scale')
  await startImport(page)

  await more(sheet(4))
  await dialog.getByLabel('Score scale').fill('1-5')
  await startImport(page)
  await expect(dialog).toContainText(
    'It differs from import 1 (ratings.csv) in 1 row, such as login by claude',
  )
  await inspect(page, 'import-question')
  await button(page, 'Replace the earlier rows').click()
  await expect(dialog).toContainText('Replaced 1 earlier trace.')

  for (const [model, first] of [
    ['small', false],
    ['large', true],
  ]) {
    await more(verdicts(first))
    await expect(dialog).toContainText('Nothing says which model its verdicts are of')
    await expect(dialog.getByLabel('Model', { exact: true })).toHaveValue('')
    await dialog.getByLabel('Model', { exact: true }).fill(model)
    await startImport(page)
    await expect(dialog).toContainText('Imported 2 traces.')
  }
  await button(page, 'View the suite').click()
  await expect(page.getByText('4 models')).toBeVisible()
})
