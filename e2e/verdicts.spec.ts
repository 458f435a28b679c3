import { join } from 'node:path'
import { numberedTasks, runnableVault } from '#test/runs.ts'
import { scratch } from '#test/scratch.ts'
import { button, choose, expect, inspect, serveHere, showScreen, test, typeInMonaco } from './support.ts'

test('a custodian leaves out a smoke test, runs what is missing, rejects a pass and rewrites a sealed task', async ({
  page,
}) => {
  let isDown = true
  const respond = ({ model, prompt }) => {
    const number = Number(/\d+/.exec(prompt)[0])
    if (model === 'heron' && isDown && number >= 12) return { raw: { status: 408, body: {} } }
    return { text: model !== 'otter' || number < 14 ? 'ok' : 'no' }
  }
  const { call, folder, run } = await runnableVault(numberedTasks(20, { split: 'public' }), { respond })
  const suite = { suite: 'suite' }
  await call('suites.seal', { ...suite, out: join(scratch(), 'seal.json') })
  await run({ models: ['local/smoke'], tasks: ['task-0', 'task-1'] })
  await run({ models: ['local/heron', 'local/otter'], maxRetries: 0 })
  await page.goto(await serveHere(folder))
  const main = page.getByRole('main')
  const board = page.getByRole('table', { name: 'Leaderboard' })

  await test.step('choose the comparison', async () => {
    await expect(main).toContainText(
      '8 results are missing for local/heron, which could put it anywhere from 60 to 100.',
    )
    await expect(main).toContainText('The first choice is local/otter')
    await expect(button(page, 'Compare on the 2 shared tasks')).toBeVisible()
    await inspect(page, 'missing-results')
    await button(page, 'Choose the comparison').click()
    await page.getByRole('checkbox', { name: /^Run 1/ }).uncheck()
    await inspect(page, 'comparison')
    await button(page, 'Compare these').click()
    await page.reload()
    await expect(main).toContainText('narrowed to run 2. That leaves out 1 model and 2 traces')
    await expect(board).not.toContainText('smoke')
  })

  await test.step('run the missing results', async () => {
    isDown = false
    await button(page, 'Run them').click()
    await expect(page.getByRole('dialog')).toContainText('8 traces of local/heron')
    await button(page, 'Start the run').click()
    await expect
      .poll(async () => (await call('runs.list', suite))[0])
      .toMatchObject({ run: 3, state: 'finished' })
    await showScreen(page, 'Suite')
    await expect(main).toContainText('The first choice is local/heron, which is recommended.')
    await button(page, 'Prepare a brief').click()
    const preview = page.getByRole('region', { name: 'Preview' })
    await expect(preview).toContainText(/Choose local\/heron.*narrowed to run 2/s)
    await expect(preview).not.toContainText('smoke')
    await inspect(page, 'narrowed-brief')
  })

  await test.step('reject a pass', async () => {
    await showScreen(page, 'Suite')
    await page.locator('.grid-cell').first().click()
    await page.getByRole('radio', { name: 'Rejected' }).check()
    await expect(main).toContainText('It will count as 0.0, not passed.')
    await page.keyboard.press('ControlOrMeta+Enter')
    await expect(main).toContainText('Reviewers rejected it, so it counts as 0.')
    await expect(page.locator('.trace-main > header')).toContainText('Not passed')
    await inspect(page, 'rejected-pass')
  })

  await test.step('rewrite a task', async () => {
    await call('suites.save', { ...suite, isNew: false, title: 'suite', version: '2', rubric: {} })
    await showScreen(page, 'Tasks')
    await page
      .getByRole('button', { name: /^task-1\b/ })
      .first()
      .click()
    await button(page, 'Edit').click()
    await expect(main).toContainText('The seal keeps version 1.')
    await typeInMonaco(page, 'Prompt text', 'Riddle 1')
    await expect(main).toContainText('Saving takes its 3 traces out of every figure')
    await inspect(page, 'edit-effects')
    await button(page, 'Save task').click()
    await expect(main).toContainText('This text is in no seal.')
    await expect(page.locator('.tiles .badge')).toHaveText(['Earlier', 'Earlier', 'Earlier'])
    await page.locator('.tiles').scrollIntoViewIfNeeded()
    await inspect(page, 'earlier-answers')
    await choose(page, 'More', 'Disclose it')
    await expect(page.getByRole('dialog')).toContainText(
      'version 1 of the task, as sealed in version 1 of the suite, without the edits',
    )
  })
})
