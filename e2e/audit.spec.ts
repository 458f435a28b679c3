import { join } from 'node:path'
import { runnableVault } from '#test/runs.ts'
import { scratch } from '#test/scratch.ts'
import { suiteFolder } from '#test/suites.ts'
import { button, choose, expect, inspect, serveHere, showScreen, test } from './support.ts'

const task = (prompt, difficulty, ...values) => ({
  ...{ prompt, difficulty, pins: { seed: 1, temperature: 0, tokenBudget: 300 } },
  checks: values.map((value) => ({ type: 'contains', value })),
})

test('a custodian mends a control, audits a revised task, decides on it and signs its dossier', async ({
  page,
}) => {
  const answers = { large: 'one two three', medium: 'one two', small: 'one two' }
  const { call, run, folder } = await runnableVault(
    {
      'tasks/count-up/task.yaml': task('Count upwards.', 'hard', 'one'),
      'tasks/count-far/task.yaml': task('Count a long way.', 'easy', 'three', 'four'),
    },
    { respond: ({ model }) => ({ text: answers[model] }) },
  )
  await run({ models: Object.keys(answers).map((name) => `local/${name}`) })
  await page.goto(await serveHere(folder))

  const repeats = page.getByRole('group', { name: 'Repeats' })
  await expect(repeats).toContainText('Make the 12 missing runs.')
  await page.getByText('At the ceiling: 1 task').click()
  await page.getByRole('group', { name: 'Real results' }).scrollIntoViewIfNeeded()
  await inspect(page, 'controls')
  await button(page, 'Thresholds').click()
  await page.getByLabel('Seeds that a close result needs').fill('2')
  await button(page, 'Save').click()
  await expect(repeats).toContainText('Make the 6 missing runs.')
  await button(page, 'Start the missing runs').click()
  await button(page, 'Start the run').click()
  await expect(page.getByRole('button', { name: /Run 2.*finished/i })).toBeVisible()
  await showScreen(page, 'Suite')
  await expect(repeats).toContainText('has 2 seeds on each task')

  await showScreen(page, 'Audit')
  await expect(page.getByText('The difficulty labels are out of order')).toBeVisible()
  await inspect(page, 'audit')
  await page.getByRole('button', { name: /^count-up/ }).click()
  await expect(page.getByText('It is labelled hard, but 100.0% of its 6 traces passed.')).toBeVisible()
  await call('suites.add', {
    path: suiteFolder({ 'count-up': task('Count upwards.', 'hard', 'one', 'three') }),
  })
  await button(page, 'Decide').click()
  await page.getByLabel('Decision', { exact: true }).selectOption('revise')
  await page.getByLabel('Reason').fill('Every model passed it.')
  await button(page, 'Record the decision').click()
  await button(page, 'reveal it').click()
  await expect(page.getByText('Every model passed it.')).toBeVisible()
  await page.getByRole('heading', { name: /quality/ }).scrollIntoViewIfNeeded()
  await inspect(page, 'task-audit')
  await button(page, 'Rerun strong models').click()
  await button(page, 'Start the run').click()
  await expect(page.getByRole('button', { name: /Run 3.*finished/i })).toBeVisible()
  await showScreen(page, 'Audit')
  await page.getByRole('button', { name: /^count-up/ }).click()
  await expect(page.getByText('the mean went from 100.0 to 66.7')).toBeVisible()

  const out = join(scratch(), 'dossier')
  await choose(page, 'Advanced', 'Sign a dossier')
  await page.getByLabel('Recipient').fill('The buyer')
  await page.getByLabel('Folder').fill(out)
  await button(page, 'Sign').click()
  await expect(page.getByText('It is recorded as an exposure. Give')).toBeVisible()
  expect(await call('briefs.verify', { path: out })).toMatchObject({ ok: true, kind: 'dossier' })
})
