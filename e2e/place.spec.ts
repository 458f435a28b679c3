import { commandLine } from '#test/command.ts'
import { openTestVault } from '#test/vault.ts'
import { button, expect, inspect, runDialog, showScreen, test, typeInMonaco } from './support.ts'

const PIXEL =
  'data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg=='

/** `strong` fails the first 3 tasks, and `weak` passes only the first 10. */
const ROWS = Array.from({ length: 30 }, (_, index) =>
  ['strong', 'weak'].map((model) => ({
    traceId: `${model}-${index}`,
    task: `task-${index}`,
    model,
    domain: index < 12 ? 'billing' : 'shipping',
    passed: model === 'strong' ? index >= 3 : index < 10,
    costUsd: model === 'strong' ? 0.2 : 0.01,
    output: model === 'weak' ? `The parcel is lost, case ${index}.` : 'Refunded.',
  })),
).flat()

async function openWith(page, rows) {
  const vault = await openTestVault()
  if (rows) await vault.importFiles({ 'rows.json': rows }, { split: 'public' })
  const cli = commandLine(vault.folder)
  const host = await cli.serve()
  await page.goto(host.url)
  return { ...vault, cli, host }
}

const title = (page) => page.getByRole('heading', { level: 1 })

test('figures open their traces, and Back, a reload and a restart keep the place', async ({ page }) => {
  const { cli, host } = await openWith(page, ROWS)
  const count = page.getByRole('search').getByRole('status')
  await expect(page.getByRole('img', { name: /cost/i })).toBeVisible()
  await inspect(page, 'suite-with-costs')

  await button(page, '10/30').click()
  await expect(count).toHaveText('10 traces')
  await page.goBack()
  await button(page, '20 wins').click()
  await expect(count).toHaveText('20 traces')
  await page.getByLabel('Domain').selectOption('billing')
  await expect(count).toHaveText('2 traces')
  await button(page, /^task-10/).click()
  await page.getByLabel('Note', { exact: true }).fill('Half a thought')
  await button(page, 'Next trace').click()
  await expect(title(page)).toHaveText('task-11')
  await page.keyboard.press('Alt+ArrowLeft')
  await expect(button(page, /^task-10/)).toContainText('Draft')
  await page.keyboard.press('Alt+ArrowRight')
  await expect(title(page)).toHaveText('task-11')
  await page.reload()
  await expect(title(page)).toHaveText('task-11')
  expect(page.url()).toBe(host.url)
  expect(await page.evaluate(() => JSON.stringify(history.state))).not.toMatch(/task-|weak|billing/)

  await showScreen(page, 'Traces')
  await page.getByLabel('Domain').selectOption('')
  await page.getByTitle('Remove this filter').click()
  await page.getByLabel('Search traces').fill('parcel is lost')
  await page.getByLabel('Search traces').press('Enter')
  const results = page.getByRole('region', { name: 'Results' })
  await expect(page.getByText('30 traces', { exact: true })).toBeVisible()
  const hit = results.getByRole('button', { name: /case 27/ })
  await hit.scrollIntoViewIfNeeded()
  const scroll = await results.evaluate(({ scrollTop }) => scrollTop)
  expect(scroll).toBeGreaterThan(0)
  await hit.click()
  await button(page, 'Next trace').click()
  await expect(title(page)).toHaveText('task-28')
  await button(page, 'Back to the search').click()
  await expect(results).toHaveJSProperty('scrollTop', scroll)

  await hit.click()
  await expect(title(page)).toHaveText('task-27')
  await host.stop()
  await page.goto((await cli.serve()).url)
  await expect(title(page)).toHaveText('task-27')
})

test('two seeds of one model are compared from their first difference, with a note on the better', async ({
  page,
}) => {
  const question = [
    { type: 'text', text: 'Mend the sum.' },
    { type: 'image_url', image_url: { url: PIXEL } },
  ]
  const attempt = (runSeed, said, line) => ({
    ...{ traceId: `seed-${runSeed}`, task: 'sum', model: 'm', runSeed, passed: runSeed === 1 },
    messages: [
      { role: 'user', content: question },
      { role: 'assistant', content: said },
    ],
    patch: `--- a/sum.py\n+++ b/sum.py\n@@ -1 +1 @@\n-return a - b\n+${line}\n`,
  })
  const { call } = await openWith(page, [
    attempt(1, 'I made it add.', 'return a + b'),
    attempt(2, 'I made it multiply.', 'return a * b'),
  ])
  await showScreen(page, 'Traces')
  async function pickBoth() {
    await button(page, 'Compare two').click()
    for (const index of [0, 1]) await button(page, /^sum/).nth(index).click()
  }
  await pickBoth()
  await expect(page.getByText('They first differ at step 2.')).toBeVisible()
  await expect(page.getByRole('region', { name: 'Both transcripts' })).toContainText(/add.*multiply/)
  await inspect(page, 'compare')
  await button(page, 'Patches').click()
  await expect(page.locator('.diff-line.removed')).toContainText('return a + b')
  await expect(page.locator('.diff-line.added')).toContainText('return a * b')
  await page.getByLabel('Why is one better?').fill('It adds.')
  await button(page, 'Back').click()
  await pickBoth()
  await expect(page.getByLabel('Why is one better?')).toHaveValue('It adds.')
  await button(page, 'A is better').click()
  await expect
    .poll(() => call('traces.get', { traceId: 'seed-1' }))
    .toMatchObject({ notes: [{ text: 'Better than m, seed 2: It adds.' }] })

  await button(page, 'm, seed 2').click()
  await page.getByRole('tab', { name: 'Transcript' }).click()
  await page.getByTitle('Enlarge').click()
  await expect(page.getByRole('dialog').getByRole('img')).toBeVisible()
  await page.keyboard.press('Escape')
  await button(page, 'Compare with another attempt').click()
  await page.keyboard.press('Enter')
  await expect(page.getByText('They first differ at step 2.')).toBeVisible()
})

test('one button leads from a one-line task to a run, and a sealed holdout is replaced from its page', async ({
  page,
}) => {
  await page.setViewportSize({ width: 1024, height: 768 })
  const { call, importFiles } = await openWith(page)
  const progress = page.getByRole('region', { name: 'Progress' })
  const write = async (prompt, answer) => {
    await page.getByLabel('Prompt', { exact: true }).fill(prompt)
    await page.getByLabel('A right answer contains').fill(answer)
  }
  await button(page, 'Write a new suite').click()
  await page.getByLabel('Id', { exact: true }).fill('capitals')
  await button(page, 'Create suite').click()
  await button(page, 'New task').click()
  await write('Name the capital of Peru.', 'Lima')
  await expect(page.getByText('holdout', { exact: true })).toHaveAttribute('title', /\w+ \w+ \w+/)
  await typeInMonaco(page, 'Answer to try', 'It is Lima.')
  await button(page, 'right').click()
  await inspect(page, 'one-line-task')
  await button(page, 'Save task').click()
  await button(page, 'Back to the tasks').click()
  await inspect(page, 'narrow-tasks')

  await showScreen(page, 'Suite')
  await progress.getByRole('button', { name: 'Check the tasks' }).click()
  await runDialog(page, 'Check', 'Checked 1 task')
  await button(page, 'Done').click()
  await progress.getByRole('button', { name: 'Seal the tasks' }).click()
  await runDialog(page, 'Seal', 'Sealed.')
  await button(page, 'Done').click()
  await expect(progress.getByRole('button')).toHaveText('Run models')

  const suite = 'capitals'
  const [{ id }] = (await call('tasks.list', { suite })).items
  await importFiles({ 'r.json': [{ task: id, model: 'm', output: 'LIMA' }] }, { suite })
  await progress.getByRole('button', { name: 'Review a sample' }).click()
  await expect(page.getByLabel('At most')).toHaveValue('30')
  await page.keyboard.press('Escape')
  await showScreen(page, 'Tasks')
  await button(page, new RegExp(`^${id}`)).click()
  await button(page, 'Retire and replace').click()
  await write('Name the capital of Ghana.', 'Accra')
  await showScreen(page, 'Tasks')
  await button(page, 'New task').click()
  await expect(page.getByLabel('Prompt', { exact: true })).toBeEmpty()
  for (const _ of [1, 2]) await page.goBack()
  await expect(page.getByLabel('A right answer contains')).toHaveValue('Accra')
  await button(page, /^Start version/).click()
  await expect(button(page, /^Start version/)).toBeHidden()
  await button(page, 'Save task').click()
  await expect(page.getByRole('region', { name: 'Details' })).toContainText(`Replaces${id}`)
  expect((await call('tasks.get', { suite, task: id })).packet.retirementStatus).toBe('retired')
})
