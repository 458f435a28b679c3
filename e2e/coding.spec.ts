import { join } from 'node:path'
import { repositoryTask } from '#test/coding.ts'
import { commandLine } from '#test/command.ts'
import { scratch } from '#test/scratch.ts'
import { suiteFolder } from '#test/suites.ts'
import { button, choose, expect, inspect, showScreen, test, unlock } from './support.ts'

const tab = (page, name: string) => page.getByRole('tab', { name })

async function openTrace(page, suite: string, text: string, model: string) {
  await page.getByLabel('Current suite').selectOption(suite)
  await showScreen(page, 'Traces')
  await page.getByRole('searchbox').fill(text)
  await page
    .getByRole('button', { name: new RegExp(`${text}.*${model}`) })
    .first()
    .click()
}

test('with no sandbox or toolchain, the demo opens and its traces play from the record', async ({ page }) => {
  await page.goto((await commandLine().serve({ HOLDFAST_VAULT: '', PATH: '' })).url)
  await button(page, /look around a demo/).click()
  await expect(page.getByText('scripted baselines, not models')).toBeVisible({ timeout: 90_000 })
  await expect(page.getByText('Demo: example holdouts, not secret')).toBeVisible()
  await inspect(page, 'demo')
  await page.getByLabel('Break down by').selectOption('category')
  await page.getByRole('region', { name: 'Scores by category' }).scrollIntoViewIfNeeded()
  await expect(page.getByRole('region', { name: 'Scores by category' })).toContainText('frontend QA5')
  await expect(page.getByText(/this suite can detect a gap of about/)).toBeVisible()
  await inspect(page, 'comparison')

  await showScreen(page, 'Review')
  await expect(page.getByRole('main')).toContainText(/Try the desk.*0 of 12/)

  await openTrace(page, 'coding-agent-maintenance-suite', 'refactor-api-error-handling', 'expert')
  await tab(page, 'Replay').click()
  const slider = page.getByRole('slider', { name: 'Step' })
  await expect(page.getByText("No file differs from the task's.")).toBeVisible()
  await button(page, 'Play').click()
  await expect(slider).not.toHaveValue('0')
  await button(page, 'Pause').click()
  await slider.press('End')
  await expect(page.getByRole('region', { name: 'Test output' })).toContainText(
    'ok 1 - throttling is passed on',
  )
  await slider.press('ArrowLeft')
  await expect(page.getByRole('region', { name: 'Test output' })).toContainText('pass 3')
  await expect(page.getByRole('navigation', { name: 'Changed files' })).toContainText('errors.js')
  await inspect(page, 'replay')
  await button(page, 'Replay and compare').click()
  await button(page, 'Replay').click()
  await expect(page.getByRole('alert')).toContainText('apt-get install bubblewrap')
  await button(page, 'Close').click()
  await tab(page, 'Tests').click()
  await expect(page.getByRole('region', { name: 'Tests' })).toContainText('Must turn green6 of 6 passed')
  await inspect(page, 'graded-tests')

  await openTrace(page, 'coding-agent-maintenance-suite', 'command-k-search-regression', 'expert')
  await tab(page, 'Screenshots').click()
  await inspect(page, 'before-and-after')

  await openTrace(page, 'hidden-requirements', 'cache-with-expiry', 'expert')
  await tab(page, 'Phases').click()
  await button(page, /^Attempt 2/).click()
  await expect(page.getByRole('heading', { name: 'From attempt 1 to attempt 2' })).toBeVisible()
  await expect(page.getByRole('region', { name: 'Violations' })).toContainText(/\d violations? in/)
  await expect(page.locator('.diff-line.added').first()).toBeVisible()
  await inspect(page, 'phases')

  await showScreen(page, 'Tasks')
  await expect(page.getByRole('main')).not.toContainText('Not independently verified')
  await button(page, /^cache-with-expiry/).click()
  await page.getByRole('region', { name: 'Details' }).getByText('Advanced').click()
  await expect(page.getByRole('region', { name: 'Acceptance' })).toContainText('Not independently verified')
  await expect(page.getByRole('region', { name: /^Phased task/ })).toContainText('Reading feedback')
  await inspect(page, 'phased-task')
})

test('a coding suite is prepared, checked, replicated, signed for and edited in the window', async ({
  page,
}) => {
  const cli = commandLine()
  const prepare = { command: 'mkdir deps && touch deps/tool', inputs: ['.env'], outputs: ['deps'] }
  await cli.json('init', '--name', 'Test lab')
  await cli.json('suite', 'add', suiteFolder({}, {}, repositoryTask({ coding: { prepare } })))
  const messages = [
    { role: 'user', content: 'The function add gives wrong results. Mend it.' },
    { role: 'assistant', content: 'Done.' },
  ]
  await cli.json(
    'import',
    scratch({ 'rows.json': [{ task: 'sum', model: 'elsewhere', messages }] }),
    '--suite',
    'suite',
  )
  await page.goto((await cli.serve()).url)
  await unlock(page)
  await showScreen(page, 'Tasks')
  const dialog = page.getByRole('dialog')
  const finish = async (verb: string, result: string | RegExp, name?: string) => {
    await dialog.getByRole('button', { name: verb, exact: true }).click()
    await expect(dialog).toContainText(result, { timeout: 90_000 })
    if (name) await inspect(page, name)
    await page.keyboard.press('Escape')
  }
  await inspect(page, 'coding-tasks')

  await choose(page, 'More', 'Prepare dependencies')
  await expect(dialog).toContainText(prepare.command)
  await inspect(page, 'prepare')
  await finish('Approve and run 1 command', 'Everything is prepared.')
  await button(page, 'Check the tasks').click()
  await finish('Check', 'Checked 1 task and 3 solutions: no problems.', 'coding-check')
  await choose(page, 'More', 'Replicate the grading')
  await finish('Replicate', '9 of 9 test results agree')
  const file = join(cli.home, 'word.json')
  await choose(page, 'More', 'Sign for a role')
  await dialog.getByLabel('File').fill(file)
  await finish('Sign', 'Signed as the verifier of 1 task.')
  await choose(page, 'More', 'Record a signed result')
  await dialog.getByLabel('Attestation file').fill(file)
  await finish('Record', 'The suite has 0 accepted tasks.')

  const before = (await cli.json('task', 'show', 'sum', '--suite', 'suite')).packet
  await button(page, /^sum/).click()
  await button(page, 'Edit').click()
  await page.getByLabel('Title', { exact: true }).fill('Mend a sum')
  await page.getByLabel('For a pass').first().selectOption('Optional')
  await inspect(page, 'coding-editor')
  await button(page, 'Save task').click()
  await expect(page.getByRole('heading', { name: 'Mend a sum' })).toBeVisible()
  expect((await cli.json('task', 'show', 'sum', '--suite', 'suite')).packet).toEqual({
    ...before,
    title: 'Mend a sum',
    checks: before.checks.with(0, { ...before.checks[0], required: false }),
  })

  await openTrace(page, 'suite', 'sum', 'elsewhere')
  await tab(page, 'Replay').click()
  await expect(page.getByText('can be stepped through, but not replayed')).toBeVisible()
  await button(page, 'Next step').click()
  await expect(page.getByRole('region', { name: 'This step' })).toContainText('Done.')
})
