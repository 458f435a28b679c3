import { FAULTY, FIXED, HIDDEN_TESTS, tap } from '#test/coding.ts'
import { gitRepo } from '#test/git-repo.ts'
import { openTestVault } from '#test/vault.ts'
import { button, expect, inspect, serveHere, showScreen, test } from './support.ts'

test('a custodian mines a history, goes through the drafts by keyboard, and edits a hidden test', async ({
  page,
}) => {
  const { repo, commit } = gitRepo()
  commit('Start', { 'src/sum.sh': FAULTY })
  commit('Adding gives a difference', { 'src/sum.sh': FIXED, 'test/new.sh': HIDDEN_TESTS })
  commit('Nothing doubles', {
    'src/twice.sh': 'twice() { echo $(($1 * 2)); }\n',
    'test/twice.sh': `. ./src/twice.sh\n${tap('doubles', '[ "$(twice 2)" = 4 ]')}`,
  })
  const { folder, call } = await openTestVault()
  await call('suites.save', { suite: 'fixes', isNew: true, title: 'Fixes', version: '1', rubric: {} })
  await page.goto(await serveHere(folder))

  await showScreen(page, 'Tasks')
  await button(page, 'Mine a repository').click()
  await page.getByLabel('Repository', { exact: true }).fill(repo)
  await page.getByLabel('Test command').fill('for each in test/*.sh; do sh $each; done')
  await inspect(page, 'mine')
  await button(page, 'Mine the history').click()
  await button(page, 'Go through the drafts').click()
  await button(page, /Reveal all/).click()
  await expect(page.getByRole('region', { name: 'Draft', exact: true })).toContainText('Must turn green')
  await inspect(page, 'drafts')
  await page.keyboard.press('x')
  await expect(button(page, /Drop it for good/)).toBeVisible()
  await page.keyboard.press('x')
  await expect(button(page, '1 draft')).toBeVisible()

  await page.keyboard.press('e')
  await page.getByRole('textbox', { name: 'File text' }).focus()
  await page.keyboard.type('exit\n')
  await button(page, 'Save and check').click()
  await expect(page.getByText('The task has problems.')).toBeVisible()
  await inspect(page, 'coding-editor')
  await page.keyboard.press('Control+Enter')
  await expect(page.getByRole('region', { name: 'Draft', exact: true })).toBeVisible()
  await page.keyboard.press('y')
  await expect(button(page, '1 draft')).toBeHidden()
})
