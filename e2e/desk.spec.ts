import { join } from 'node:path'
import { commandLine } from '#test/command.ts'
import { LACKS_REAL_TRACES, REAL_TRACES } from '#test/paths.ts'
import { PIXEL, reviewVault } from '#test/review.ts'
import { openTestVault } from '#test/vault.ts'
import { button, expect, inspect, serveHere, test } from './support.ts'

async function command(page, words) {
  await page.keyboard.press('ControlOrMeta+k')
  await expect(page.getByRole('combobox', { name: 'Type a command' })).toBeFocused()
  await page.keyboard.type(words)
  await page.keyboard.press('Enter')
  await expect(page.getByRole('dialog', { name: 'Type a command' })).toBeHidden()
}

async function show(page, url) {
  await page.goto(url)
  await expect(page.getByLabel('Current suite')).toBeVisible()
}

async function openQueue(page, label = 'Start') {
  await command(page, 'review queues')
  await expect(button(page, label)).toBeFocused()
  await page.keyboard.press('Enter')
}

/** Everything that the core answers to what is asked from now on. */
function recordAnswers(page) {
  const answers = []
  page.on('request', (request) => {
    if (!request.url().endsWith('/call')) return
    const { method } = request.postDataJSON()
    answers.push(request.response().then(async (response) => ({ method, text: await response.text() })))
  })
  return () => Promise.all(answers)
}

const press = async (page, ...keys) => {
  for (const key of keys) await page.keyboard.press(key)
}
const gradeForm = (page) => page.getByRole('form', { name: 'Your grade' })
const note = (page) => page.getByRole('textbox', { name: 'Note', exact: true })
const title = (page) => page.getByRole('heading', { level: 1 })
const queueList = (page) => page.getByRole('navigation', { name: 'Queue' })

test('20 real traces are graded without the mouse, and no blind field reaches the page', async ({ page }) => {
  test.skip(LACKS_REAL_TRACES, 'needs the real traces')
  const vault = await openTestVault()
  await vault.call('imports.run', {
    suite: 'suite',
    paths: [join(REAL_TRACES, 'mini-swe-agent/gemini-3-pro')],
  })
  await page.addInitScript(() => addEventListener('pointerdown', () => reportViolation('the mouse was used')))
  await show(page, await serveHere(vault.folder))
  await command(page, 'review queues')
  await expect(page.getByText('No queue yet')).toBeVisible()
  await press(page, 'n')
  await expect(page.getByRole('dialog')).toContainText('20 traces')
  await inspect(page, 'new-queue')
  await press(page, 'Enter')
  await expect(button(page, "Reveal this suite's holdouts")).toBeFocused()
  const answers = recordAnswers(page)
  await press(page, 'Enter')

  const outcomes = ['accepted', 'accepted-with-review', 'partial', 'rejected']
  const given = {}
  for (let done = 0; done < 20; done++) {
    await expect(queueList(page)).toContainText(`${done} of 20`)
    await expect(gradeForm(page)).toBeVisible()
    const task = await title(page).textContent()
    await expect(page.getByRole('tabpanel')).not.toBeEmpty()
    if (done === 1) {
      await press(page, 'j', 'j', 'f')
      await inspect(page, 'desk')
    }
    // Every tab, so that whatever any of them asks for is among the answers.
    for (const _ of await page.getByRole('tab').all()) await press(page, 't')
    await press(page, `Digit${(done % 4) + 1}`, 'w')
    await page.keyboard.type(`s1 ${done}`)
    await press(page, 'Control+Enter')
    given[task] = { outcome: outcomes[done % 4], note: `s1 ${done}`, blind: true, sampled: true }
  }
  await expect(page.getByText('Nothing is left for you here')).toBeVisible()
  await expect(queueList(page).getByRole('status')).toContainText('Saved')
  await inspect(page, 'desk-finished')

  const sent = await answers()
  const traces = await Promise.all(
    (await vault.traces()).map(({ traceId }) => vault.call('traces.get', { traceId })),
  )
  expect(Object.fromEntries(traces.map(({ task, grades }) => [task, grades[0]]))).toMatchObject(given)
  expect(Object.keys(given)).toHaveLength(20)
  expect(sent.filter(({ method }) => method === 'queues.steps').length).toBeGreaterThanOrEqual(20)
  expect(
    sent.filter(
      ({ method }) => !/^(queues\.|places\.keep|grades\.draft|holdouts\.reveal|vault\.touch)/.test(method),
    ),
  ).toEqual([])
  const secrets = traces.flatMap((trace) => [
    ...[trace.traceId, trace.model, trace.costUsd, trace.ledger[0].evidence],
    ...trace.origins.map(({ file }) => file),
  ])
  const everything = sent.map(({ text }) => text).join('\n')
  expect(secrets.filter((secret) => everything.includes(JSON.stringify(secret).replaceAll('"', '')))).toEqual(
    [],
  )
  expect(
    everything.match(/gemini|"(model|provider|score|passed|costUsd|inputTokens|grading)":(?!null)/i),
  ).toBeNull()
})

test('keys keep their places on any layout, are off while typing or held, and undo takes a grade back', async ({
  page,
}) => {
  const vault = await reviewVault()
  await vault.call('queues.create', { suite: 'suite' })
  await show(page, await serveHere(vault.folder))
  await openQueue(page)
  await expect(gradeForm(page)).toBeVisible()
  const devtools = await page.context().newCDPSession(page)
  const send = (code, key, more = {}) =>
    devtools.send('Input.dispatchKeyEvent', { type: 'keyDown', code, key, ...more })

  await press(page, 'Control+Enter')
  await expect(page.getByText('Pick an outcome first')).toBeVisible()
  // A chord shows no keys, since painting them would hold up the next trace.
  const keysShown = page.locator('html[data-shows-keys]')
  const isShownAtOnce = () => {
    dispatchEvent(new KeyboardEvent('keydown', { key: 'Control' }))
    return document.documentElement.hasAttribute('data-shows-keys')
  }
  expect(await page.evaluate(isShownAtOnce)).toBe(false)
  await expect(keysShown).toBeAttached()
  await page.keyboard.up('Control')
  await expect(keysShown).not.toBeAttached()
  await send('Digit2', 'é')
  await expect(page.getByRole('radio', { name: 'Accepted with review' })).toBeChecked()
  await send('Digit3', '3', { modifiers: 8 })
  await expect(page.getByRole('radio', { name: 'Partial' })).toBeChecked()
  await send('KeyG', 'п')
  await expect(button(page, 'Flag')).toHaveAttribute('aria-pressed', 'true')
  await send('KeyS', 's', { autoRepeat: true })
  await press(page, 'w', '1', 's', 'Escape', 'y', 'u', 'y', 'r')
  await page.keyboard.type('gave')
  await press(page, 'Enter')
  await expect(gradeForm(page)).toContainText('Gave up too early')
  await press(page, 'v', 'Shift+ArrowRight', 'x')
  await expect(gradeForm(page).locator('q')).not.toBeEmpty()
  await press(page, 'Escape', 'Control+Enter')
  await expect(queueList(page).getByRole('status')).toContainText(/Saved .*: Partial/)
  const [{ traceId, score }] = (await vault.traces()).filter((trace) => trace.outcome)
  expect(score).not.toBeNull()
  expect((await vault.call('traces.get', { traceId })).grades).toMatchObject([
    {
      outcome: 'partial',
      note: '1s',
      failureReason: 'Gave up too early',
      evidenceSeen: ['It names the failing service'],
      marks: [{ check: 'tone', met: true }],
      excerpt: expect.any(String),
    },
  ])

  await expect(gradeForm(page)).toBeVisible()
  await press(page, 'h')
  await expect(button(page, 'Unblind')).toBeVisible()
  await press(page, 'm')
  await expect(page.getByRole('region', { name: 'Ledger' })).toContainText('Reviewer: Test lab')
  await inspect(page, 'desk-unblinded')
  await press(page, 'z')
  await expect(queueList(page)).toContainText('0 of 4')
  await expect(note(page)).toHaveValue('1s')
  expect((await vault.traces()).filter((trace) => trace.outcome || trace.score !== null)).toEqual([])

  await press(page, '?')
  await expect(page.getByRole('dialog', { name: 'Keys' })).toContainText(/Next hunk\./)
  await inspect(page, 'keys')
  await press(page, 'Digit1', 'Escape', 'ControlOrMeta+k')
  await inspect(page, 'palette')
  await press(page, 'Escape')
  await expect(page.getByRole('radio', { name: 'Partial' })).toBeChecked()
  await command(page, 'skip')
  await expect(queueList(page).getByRole('status')).toContainText('Skipped')
  await command(page, 'review queues')
  await expect(page.getByRole('region', { name: 'Review 1' })).toContainText(
    '0 of 4 done, 1 skipped, 1 flagged',
  )
  await inspect(page, 'queues')
})

test('keys wait for the evidence, a refused grade comes back, and a draft and its open note survive a crash', async ({
  page,
}) => {
  const vault = await reviewVault()
  await vault.call('queues.create', { suite: 'suite' })
  const cli = commandLine(vault.folder)
  const host = await cli.serve()
  await show(page, host.url)
  const held = Promise.withResolvers()
  await page.route('**/call', async (route) => {
    if (route.request().postData().includes('queues.steps')) await held.promise
    await route.continue()
  })
  await openQueue(page)
  await expect(queueList(page)).toBeVisible()
  await press(page, '1', 'Control+Enter', 's', 'l')
  held.resolve()
  await expect(gradeForm(page)).toBeVisible()
  await expect(queueList(page).getByRole('button', { name: /: Open$/ })).toHaveCount(4)
  await expect(
    queueList(page)
      .getByRole('button', { name: /: Open$/ })
      .first(),
  ).toHaveAttribute('aria-current')
  await page.unrouteAll({ behavior: 'wait' })
  await press(page, 'l')
  await expect(page.locator('[data-showing]').getByRole('form', { name: 'Your grade' })).toBeVisible()
  await press(page, '4', 'w')
  await page.keyboard.type('Half a thought')
  await page.route('**/call', (route) =>
    route.request().postData().includes('queues.grade') ? route.abort() : route.continue(),
  )
  await press(page, 'Control+Enter')
  await expect(page.getByRole('alert')).toContainText('not answering')
  await expect(note(page)).toHaveValue('Half a thought')
  await expect(queueList(page)).toContainText('0 of 4')
  await page.unrouteAll()

  await press(page, 'j', 'n')
  await page.keyboard.type('Look here')
  await page.evaluate((base64) => {
    const clipboardData = new DataTransfer()
    clipboardData.items.add(new File([Uint8Array.fromBase64(base64)], 'shot.png', { type: 'image/png' }))
    document.activeElement.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }))
  }, PIXEL)
  await expect.poll(() => vault.db.all('SELECT draft FROM drafts')[0].draft).toMatch(/Look here.*shot.png/)
  await host.stop('SIGKILL')
  await page.goto((await cli.serve()).url)
  await expect(page.getByLabel('Current suite')).toBeVisible()
  await openQueue(page)
  await expect(note(page)).toHaveValue('Half a thought')
  await expect(page.getByRole('radio', { name: 'Rejected' })).toBeChecked()
  await expect(page.getByLabel('Text of the note')).toHaveValue('Look here')
  await inspect(page, 'desk-note')
  await press(page, '3', 'w')
  await page.keyboard.type(', finished')
  await expect(note(page)).toHaveValue('Half a thought, finished')
  await expect(page.getByRole('radio', { name: 'Partial' })).toBeChecked()
  await page.getByLabel('Text of the note').focus()
  await press(page, 'Control+Enter')
  await expect(page.getByRole('region', { name: 'Notes' })).toContainText(/On step 2.*Look here/)
  await expect(page.getByRole('region', { name: 'Notes' }).getByAltText('shot.png')).toHaveJSProperty(
    'naturalWidth',
    1,
  )

  // A note that is left open is saved with the grade.
  await press(page, 'n')
  await page.keyboard.type('And this')
  await press(page, 'Escape', 'Control+Enter')
  await expect(queueList(page).getByRole('status')).toContainText('Saved')
  expect(vault.db.all('SELECT text FROM current_notes')).toEqual([
    { text: 'Look here' },
    { text: 'And this' },
  ])
  expect(vault.db.all('SELECT * FROM drafts')).toEqual([])
})

test('a blind choice reaches the leaderboard, and an override shows beside what it replaced', async ({
  page,
}) => {
  const vault = await reviewVault()
  await vault.call('queues.create', { suite: 'suite', kind: 'compare' })
  // Indexed now, or the end of that would refresh the list of queues, and with it the suite's models.
  await vault.call('search.run', { text: 'escalate' })
  await show(page, await serveHere(vault.folder))
  await command(page, 'review queues')
  await expect(button(page, 'Start')).toBeFocused()
  const answers = recordAnswers(page)
  await press(page, 'Enter')
  for (const done of [0, 1]) {
    await expect(queueList(page)).toContainText(`${done} of 2`)
    const side = page.getByRole('region', { name: 'Side A' })
    await expect(side).toContainText('I am [model]')
    await press(page, (await side.textContent()).includes('escalate') ? 'a' : 'b')
    if (done === 0) await inspect(page, 'compare')
    await press(page, 'Control+Enter')
  }
  await expect(page.getByText('Nothing is left for you here')).toBeVisible()
  expect(JSON.stringify(await answers())).not.toMatch(/heron|otter/i)
  await command(page, 'go to suite')
  await expect(page.getByRole('table', { name: 'Head to head' })).toContainText(
    /heron.*otter.*2 for, 0 against, 0 equal/,
  )

  await command(page, 'go to traces')
  await button(page, /^outage.*otter/).click()
  await button(page, 'Override says').click()
  await page.getByLabel('Reason', { exact: true }).fill('Paging is escalating.')
  await inspect(page, 'override')
  await press(page, 'Enter')
  await expect(page.getByRole('region', { name: 'Ledger' })).toContainText(
    /Paging is escalating\.Overrides Rule: 0\.0 of 50\.0/,
  )
  await inspect(page, 'overridden')
})
