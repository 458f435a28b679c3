import { join } from 'node:path'
import { commandLine, PASSPHRASE } from '#test/command.ts'
import { scratch, writeFiles } from '#test/scratch.ts'
import { csvOfRows, openTestVault } from '#test/vault.ts'
import { button, expect, inspect, serveHere, showScreen, startImport, test, unlock } from './support.ts'

const PIXEL =
  'data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg=='

async function vaultWith(rows) {
  const vault = await openTestVault()
  await vault.importFiles({ 'rows.json': rows }, { split: 'public' })
  return vault
}

async function openWith(page, rows) {
  await page.goto(await serveHere((await vaultWith(rows)).folder))
  await showScreen(page, 'Traces')
}

test('text from a trace stays text, stored images show, and remote ones are never fetched', async ({
  page,
}) => {
  const hostile =
    '<img src=x onerror="document.title=1"><script>document.title=2</script> ![](https://example.test/a.png) [go](javascript:alert(1))'
  const images = [PIXEL, 'https://example.test/b.png', `data:image/svg+xml;base64,${btoa('<svg/>')}`].map(
    (url) => ({ type: 'image_url', image_url: { url } }),
  )
  const messages = [
    { role: 'user', content: [{ type: 'text', text: hostile }, ...images] },
    {
      role: 'assistant',
      content: `**Bold** ${hostile}`,
      tool_calls: [{ id: '1', function: { name: 'lookup', arguments: '{"order": 41}' } }],
    },
    { role: 'tool', tool_call_id: '1', content: 'first line\nsecond line' },
  ]
  await openWith(page, [
    { task: '<b>task</b>', model: '<i>model</i>', domain: 'support', difficulty: 'hard', messages },
  ])
  await button(page, /<b>task<\/b>/).click()
  const transcript = page.getByRole('region', { name: 'Transcript' })
  await expect(transcript.getByText('<script>document.title=2</script>')).toHaveCount(2)
  await expect(transcript.locator('script, a, svg:not(.lucide)')).toHaveCount(0)
  await expect(transcript.locator('img')).toHaveJSProperty('naturalWidth', 1)
  await expect(page).toHaveTitle('Holdfast')
  await expect(page.getByRole('region', { name: 'Details' })).toContainText(
    /Public.*support.*hard.*Its result is missing/,
  )
  await expect(transcript.locator('pre')).toHaveCount(0)
  await button(page, /Result, 2 lines/).click()
  await expect(transcript.locator('pre')).toHaveText('first line\nsecond line')
  await inspect(page, 'hostile')
})

test('"Saved" waits for the commit, and a failed save keeps the note on screen', async ({ page }) => {
  const { call, folder } = await vaultWith([{ traceId: 't', task: 'one', model: 'm', output: 'x' }])
  const host = await commandLine(folder).serve()
  await page.goto(host.url)
  await showScreen(page, 'Traces')
  await button(page, /^one/).click()
  const note = page.getByLabel('Note', { exact: true })
  await page.getByLabel('Partial').check()
  await note.fill('First thought')
  const held = Promise.withResolvers()
  await page.route('**/call', async (route) => {
    if (route.request().postData().includes('grades.save')) await held.promise
    await route.continue()
  })
  await note.press('Control+Enter')
  await expect(page.getByText('Saving…')).toBeVisible()
  await expect(page.getByText('Saved', { exact: true })).toBeHidden()
  held.resolve()
  await expect(page.getByText('Saved', { exact: true })).toBeVisible()
  expect((await call('traces.get', { traceId: 't' })).grades).toMatchObject([{ note: 'First thought' }])

  await host.stop('SIGKILL')
  await note.fill('Second thought')
  await button(page, 'Save').click()
  await expect(page.getByRole('alert')).toContainText('not answering')
  await expect(note).toHaveValue('Second thought')
  await expect(page.getByText('Saved', { exact: true })).toBeHidden()
})

test('the window follows the command line, and a lock clears the screen but keeps a draft', async ({
  page,
}) => {
  const cli = commandLine()
  const { recoveryKey } = await cli.json('init', '--name', 'Lab')
  await page.goto((await cli.serve()).url)
  await unlock(page, 'wrong')
  await expect(page.getByRole('alert')).toContainText('Wrong passphrase')
  await inspect(page, 'unlock')
  await unlock(page)
  await expect(page.getByText('What do you start from?')).toBeVisible()
  writeFiles(cli.home, { 'r.csv': 'task,model,score,output\nvisible-task,m,50,visible answer' })
  await cli.json('import', 'r.csv', '--suite', 's', '--split', 'public')
  await showScreen(page, 'Traces')
  await button(page, /visible-task/).click()
  await page.getByLabel('Note', { exact: true }).pressSequentially('Half a thought')
  await button(page, 'Lock').click()
  await expect(button(page, 'Unlock')).toBeVisible()
  expect(await page.content()).not.toMatch(/visible-task|visible answer|Half a thought/)

  await button(page, /Use the recovery key/).click()
  await page.getByLabel('Recovery key').fill(recoveryKey)
  await page.getByLabel('New passphrase').fill('recovered passphrase')
  await page.getByLabel('Repeat it').fill('recovered passphrase')
  await button(page, 'Set passphrase and unlock').click()
  await expect(page.getByLabel('Note', { exact: true })).toHaveValue('Half a thought')

  await button(page, 'Settings').click()
  await page.getByLabel('Current passphrase').fill('recovered passphrase')
  await page.getByLabel('New passphrase').fill(PASSPHRASE)
  await page.getByLabel('Repeat it').fill(PASSPHRASE)
  await button(page, 'Change passphrase').click()
  await expect(page.getByText('The passphrase was changed')).toBeVisible()
  await button(page, 'Check the vault').click()
  await expect(page.getByText('The vault is intact')).toBeVisible()
  await inspect(page, 'settings')
  expect(await cli.json('status')).toMatchObject({ owner: 'Lab' })
})

test('an import shows its progress, can be cancelled, and names what it rejects', async ({ page }) => {
  await openWith(page, [{ task: 'one', model: 'm' }])
  const folder = scratch({ 'big.csv': csvOfRows(30_000), 'bad.csv': 'task,model,score\na,m,50\nb,m,high' })
  const start = async (name) => {
    const chooser = page.waitForEvent('filechooser')
    await button(page, 'Choose files…').click()
    await (await chooser).setFiles(join(folder, name))
    await startImport(page)
  }
  await button(page, 'Import').click()
  await start('big.csv')
  await expect(page.getByRole('progressbar')).toHaveAttribute('value', /[1-9]/)
  await button(page, 'Cancel').click()
  await expect(page.getByText('Cancelled; no file was left half in. Imported 0 traces.')).toBeVisible()
  await button(page, 'Import more').click()
  await start('bad.csv')
  await expect(page.getByRole('listitem')).toHaveText('bad.csv, line 3score "high" is not a number.')
  await inspect(page, 'import-result')
})

test('a long list loads as it scrolls, and filters narrow it', async ({ page }) => {
  await openWith(
    page,
    Array.from({ length: 450 }, (_, index) => ({
      task: `task-${index}`,
      model: index % 2 ? 'odd' : 'even',
      passed: index < 3,
    })),
  )
  const list = page.getByRole('region', { name: 'Traces' })
  await expect(async () => {
    await list.evaluate((element) => element.scrollTo(0, element.scrollHeight))
    await expect(list.getByText('task-449')).toBeVisible({ timeout: 300 })
  }).toPass()
  expect(await list.getByRole('button').count()).toBeLessThan(60)
  await page.getByLabel('Result').selectOption('passed')
  await page.getByLabel('Search traces').fill('EVEN')
  await expect(list.getByRole('button')).toHaveText([/task-0/, /task-2/])
  await list.getByRole('button').first().click()
  await button(page, 'Next trace').click()
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('task-2')
})

test('what could not be read is shown as a failure, and never as there being none', async ({ page }) => {
  await openWith(page, [{ task: 'refund', model: 'a', output: 'Sent back.' }])
  await page.route('**/call', (route) =>
    /"(traces|providers)\.list"/.test(route.request().postData()) ? route.abort() : route.continue(),
  )
  await page.reload()
  await showScreen(page, 'Runs')
  await expect(page.getByRole('alert')).toContainText('not answering')
  await expect(button(page, 'Set up a model')).toBeHidden()
  await button(page, 'Settings').click()
  await expect(page.getByRole('region', { name: 'Providers' })).toContainText('not answering')
  await expect(page.getByLabel('Offline')).toBeHidden()
  await showScreen(page, 'Tasks')
  await button(page, /^refund/).click()
  const answers = page.getByRole('region', { name: 'Answers' })
  await expect(answers).toContainText('not answering')
  await expect(answers).not.toContainText('No model has attempted')
  await expect(button(page, 'Try again')).toBeVisible()
  // Any refresh would now mend it and take that button away, so the task is opened again.
  await page.unrouteAll()
  await showScreen(page, 'Tasks')
  await button(page, /^refund/).click()
  await expect(answers).toContainText('Sent back.')
})
