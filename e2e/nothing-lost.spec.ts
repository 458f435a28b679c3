import { commandLine, PASSPHRASE } from '#test/command.ts'
import { reviewVault } from '#test/review.ts'
import { openTestVault } from '#test/vault.ts'
import { button, expect, inspect, serveHere, showScreen, test } from './support.ts'

const OUTCOMES = ['accepted', 'accepted-with-review', 'partial', 'rejected']
const note = (page) => page.getByRole('textbox', { name: 'Note', exact: true })

test('50 traces are graded by keyboard with no pause on a slow processor, and every outcome and note is exact', async ({
  page,
}) => {
  const { call, importFiles, folder } = await openTestVault()
  const rows = Array.from({ length: 50 }, (_, at) => ({
    traceId: `t${at}`,
    task: `task-${at}`,
    model: 'm',
    output: `Edited __init__.py, take ${at}`,
  }))
  await importFiles({ 'r.json': rows }, { split: 'public' })
  const queue = await call('queues.create', { suite: 'suite' })
  const { items } = await call('queues.open', { queue: queue.id })
  await page.goto(await serveHere(folder))
  await showScreen(page, 'Review')
  await button(page, 'Start').click()
  await expect(page.getByRole('tabpanel')).toContainText('Edited __init__.py')
  await (await page.context().newCDPSession(page)).send('Emulation.setCPUThrottlingRate', { rate: 3 })

  // Every letter of these notes is also a shortcut.
  const given = items.map(({ task }, at) => ({
    task,
    outcome: OUTCOMES[at % 4],
    note: `s1 ${at}z`,
    failureReason: at % 10 === 3 ? 'Incomplete' : null,
  }))
  for (const [at, each] of given.entries()) {
    await page.keyboard.press(`Digit${(at % 4) + 1}`)
    if (each.failureReason) await page.keyboard.type('rinc\n')
    await page.keyboard.type(`w${each.note}`)
    await page.keyboard.press('Control+Enter')
  }
  await expect(page.getByText('Nothing is left for you here')).toBeVisible({ timeout: 90_000 })
  const stored = []
  for (const { task } of given)
    stored.push({ task, ...(await call('traces.get', { traceId: task.replace('task-', 't') })).grades[0] })
  expect(stored).toMatchObject(given)
})

test("a second tab keeps the first one's draft, and a note is discarded only on asking", async ({ page }) => {
  const { call, folder, db } = await reviewVault()
  const url = await serveHere(folder)
  const second = await page.context().newPage()
  for (const tab of [page, second]) {
    await tab.goto(url)
    await showScreen(tab, 'Traces')
    await tab.getByRole('button', { name: /outage.*heron/ }).click()
    await expect(note(tab)).toBeVisible()
  }
  await note(page).fill('It never names the service.')
  await expect.poll(() => db.all('SELECT draft FROM drafts')).toHaveLength(1)
  await second.getByRole('radio', { name: 'Partial' }).check()
  await expect(note(second)).toHaveValue('It never names the service.')
  await note(second).fill('It never names the service. Nor the time.')
  await expect.poll(() => db.get('SELECT draft FROM drafts').draft).toContain('Nor the time')
  await second.close()

  await page.keyboard.press('Escape')
  await page.keyboard.press('n')
  await page.keyboard.type('A stray thought')
  await button(page, 'Discard').click()
  await inspect(page, 'ask-first')
  await button(page, 'Go back').click()
  await expect(page.getByLabel('Text of the note')).toHaveValue('A stray thought')
  await button(page, 'Discard').click()
  await button(page, 'Discard it').click()
  await page.getByRole('button', { name: /^Save/ }).click()
  await expect
    .poll(async () => await call('traces.get', { traceId: 'outage-heron-7b' }))
    .toMatchObject({
      grades: [{ outcome: 'partial', note: 'It never names the service. Nor the time.' }],
      notes: [],
    })
})

test('a first start offers to create the vault, and a recovery key that a reload lost is replaced', async ({
  page,
}) => {
  await page.goto((await commandLine().serve()).url)
  await page.getByLabel('Your name or lab').fill('Test lab')
  for (const [passphrase, outcome] of [
    ['x', 'could guess'],
    [PASSPHRASE, 'Keep your recovery key'],
  ]) {
    await page.getByLabel('Passphrase', { exact: true }).fill(passphrase)
    await page.getByLabel('Repeat it').fill(passphrase)
    await button(page, 'Create vault').click()
    await expect(page.getByText(outcome)).toBeVisible()
  }
  const lost = await page.locator('.recovery-key').innerText()
  await page.reload()
  await page.getByLabel('Your passphrase').fill(PASSPHRASE)
  await inspect(page, 'lost-recovery-key')
  await button(page, 'Make a new recovery key').click()
  await expect(page.locator('.recovery-key')).not.toHaveText(lost)
  await page.getByLabel('I have put it somewhere safe').check()
  await button(page, 'Continue').click()
  await expect(button(page, 'Lock')).toBeVisible()
  await page.reload()
  await expect(button(page, 'Lock')).toBeVisible()
})
