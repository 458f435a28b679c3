import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { commandLine } from '#test/command.ts'
import { ROOT } from '#test/paths.ts'
import { filesHolding, writeFiles } from '#test/scratch.ts'
import { ANSWERS } from '#test/suites.ts'
import { openTestVault } from '#test/vault.ts'
import {
  button,
  choose,
  expect,
  inspect,
  runDialog,
  serveHere,
  showScreen,
  test,
  typeInMonaco,
} from './support.ts'

const PROMPT =
  'The inventory lookup failed on both attempts this morning. Answer in JSON with action and backoff_ms.'

async function openApp(page) {
  const vault = await openTestVault()
  const cli = commandLine(vault.folder)
  await page.goto(await serveHere(vault.folder))
  return { ...vault, cli }
}

test('a custodian writes a task, seals it, has a quoting note blocked, mends it and publishes', async ({
  page,
  context,
}) => {
  const { cli } = await openApp(page)
  const check = (number) => page.getByRole('group', { name: `Check ${number}` })

  await test.step('write a holdout, trying its checks live', async () => {
    await button(page, 'Write a new suite').click()
    await page.getByLabel('Id', { exact: true }).fill('outages')
    await button(page, 'Create suite').click()
    await button(page, 'New task').click()
    await button(page, 'Advanced').click()
    await page.getByLabel('Task id').fill('give-up')
    await typeInMonaco(page, 'Prompt text', PROMPT)
    await check(1).getByLabel('Type').selectOption('json-equals')
    await check(1).getByLabel('Path').fill('action')
    await check(1).getByLabel('Value').fill('escalate')
    await button(page, 'Add a check').click()
    await check(2).getByLabel('Type').selectOption('number-range')
    await check(2).getByLabel('Path').fill('backoff_ms')
    await typeInMonaco(page, 'Answer to try', ANSWERS.nearMiss)
    await expect(page.getByText('checks[1].min or max is required')).toBeVisible()
    await check(2).getByLabel('At least').fill('1000')
    await expect(page.getByText('50.0 of 100, not passed')).toBeVisible()
    await button(page, 'near-miss').click()
    await inspect(page, 'task-editor')

    await button(page, 'Lock').click()
    await button(page, 'Unlock').click()
    await expect(check(2).getByLabel('At least')).toHaveValue('1000')
    await button(page, 'Save task').click()
    await expect(page.getByRole('region', { name: 'Prompt', exact: true })).toContainText(PROMPT)
  })

  await test.step('write a public task, then check and seal the suite', async () => {
    await showScreen(page, 'Tasks')
    await button(page, 'New task').click()
    await button(page, 'Advanced').click()
    await page.getByLabel('Task id').fill('sum')
    await page.getByLabel('Split').selectOption('public')
    await typeInMonaco(page, 'Prompt text', 'What is two and two?')
    await check(1).getByLabel('Text').fill('four')
    await button(page, 'Save task').click()
    await button(page, 'Back to the tasks').click()
    await button(page, 'Check the tasks').click()
    await runDialog(page, 'Check', 'near-miss 50.0')
    await button(page, 'Done').click()
    await button(page, 'Seal the tasks').click()
    await page.getByLabel('Save the seal as').fill(join(cli.home, 'outages.seal.json'))
    await runDialog(page, 'Seal', 'Sealed. Send')
    await button(page, 'Done').click()
    expect(await cli.json('verify', 'outages.seal.json')).toMatchObject({
      ok: true,
      statement: expect.stringContaining('2 tasks of outages'),
    })
    await inspect(page, 'tasks')
  })

  await test.step('score answers, and see the span that decided a check', async () => {
    writeFiles(cli.home, {
      'r.json': [
        { task: 'give-up', model: 'small', output: ANSWERS.nearMiss },
        { task: 'sum', model: 'small', output: 'It is five.', costUsd: 0.002 },
      ],
    })
    await cli.json('import', 'r.json', '--suite', 'outages')
    await choose(page, 'More', 'Score the stored answers again')
    await runDialog(page, 'Score', 'Scored 2 traces.')
    await button(page, 'Done').click()
    await showScreen(page, 'Traces')
    await button(page, /^give-up/).click()
    await expect(page.locator('mark')).toHaveText('10')
    await button(page, 'Show the evidence for json-equals-1').click()
    await expect(page.locator('mark')).toHaveText('"escalate"')
    await inspect(page, 'answer')
  })

  const site = join(cli.home, 'site')
  const publish = async (outcome) => {
    await showScreen(page, 'Tasks')
    await choose(page, 'More', 'Publish the public tasks')
    await page.getByLabel('Folder for the site').fill(site)
    await runDialog(page, 'Publish', outcome)
  }
  const saveNote = async (text) => {
    await page.getByLabel('Note', { exact: true }).fill(text)
    await button(page, 'Save').click()
    await expect(page.getByText('Saved', { exact: true })).toBeVisible()
  }

  await test.step('a note that quotes the holdout is held back, mended, and published', async () => {
    await button(page, 'Next trace').click()
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('sum')
    await page.getByLabel('Rejected').check()
    await page.getByLabel('For the buyer').check()
    await saveNote('As careless as when THE INVENTORY lookup failed on both attempts this week.')
    await publish('Held back.')
    await expect(page.locator('mark')).toHaveText('THE INVENTORY lookup failed on both attempts this')
    expect(existsSync(site)).toBe(false)
    await inspect(page, 'blocked')
    await button(page, 'Edit the note').click()
    await saveNote('Careless with simple sums.')
    await publish('Published 1 public task with 1 trace')
    expect(filesHolding(site, ['nventory', 'give-up', 'escalate'])).toEqual([])
  })

  await test.step('the site works from its folder', async () => {
    const reader = await context.newPage()
    await reader.goto(pathToFileURL(join(site, 'index.html')).href)
    await inspect(reader, 'site')
    await reader.getByRole('link', { name: 'sum' }).click()
    await expect(reader.getByText('Rejected. Careless with simple sums.')).toBeVisible()
    await reader.setViewportSize({ width: 1280, height: 1300 })
    await inspect(reader, 'site-task')
  })
})

test('a holdout is masked until revealed, and the dial previews ranks without changing them', async ({
  page,
}) => {
  const { call, importFiles } = await openApp(page)
  await button(page, 'Add a suite folder').click()
  await page.getByLabel('Suite folder', { exact: true }).fill(join(ROOT, 'examples/tool-failures'))
  await runDialog(page, 'Add', '3 tasks added')
  await button(page, 'Done').click()
  const suite = 'tool-failures'
  await importFiles(
    {
      'r.json': [
        ['exact', ANSWERS.right],
        ['fluent', ANSWERS.malformed],
      ].map(([model, output]) => ({ traceId: model, task: 'give-up', model, output })),
    },
    { suite },
  )
  await call('suites.score', { suite })
  await call('traces.decide', { traceId: 'exact', check: 'judge-3', met: false })

  await button(page, /^give-up/).click()
  await expect(page.getByText('This is a holdout')).toBeVisible()
  expect(await page.content()).not.toMatch(/payment lookup|repeated outages|escalate/)
  await inspect(page, 'masked')
  await button(page, 'Reveal this task').click()
  await expect(page.getByRole('region', { name: 'Exposures' })).toContainText('Shown in the window, 1 time')
  await button(page, 'fluent').click()
  await expect(page.getByText('0.0 to 30.0, pending')).toBeVisible()
  await button(page, 'Met').click()
  await expect(page.getByText('30.0 of 100')).toBeVisible()
  await button(page, 'Version 1').click()

  await page.getByRole('region', { name: 'Prompt and checks' }).getByText('Advanced').click()
  const preview = page.getByRole('table', { name: 'Preview' }).locator('tbody tr')
  await expect(preview).toHaveText([/^exact/, /^fluent/])
  await inspect(page, 'task')
  await page.getByRole('slider').fill('80')
  await expect(preview).toHaveText([/^fluent.*80\.0$/, /^exact.*20\.0$/])
  await preview.last().scrollIntoViewIfNeeded()
  await inspect(page, 'dial')
  expect((await call('suites.leaderboard', { suite })).models.map(({ score }) => score)).toEqual([70, 30])
})
