import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { makeFixRepo } from '#test/git-repo.ts'
import { scratch } from '#test/scratch.ts'
import { vaultOf } from '#test/team.ts'
import { button, choose, drop, expect, inspect, serveHere, showScreen, test } from './support.ts'

const SLOW = { timeout: 90_000 }

test('a task is drafted from a commit and verified by a contractor, who purges it and is revoked', async ({
  page,
}) => {
  test.slow()
  const [custodian, reviewer] = await Promise.all(['Test lab', 'Reviewer A'].map(vaultOf))
  await custodian.call('team.enrol', { file: await reviewer.identity() })
  await reviewer.call('team.enrol', { file: await custodian.identity() })
  const [atCustodian, atReviewer] = await Promise.all(
    [custodian, reviewer].map(({ folder }) => serveHere(folder)),
  )
  const dialog = page.getByRole('dialog')
  async function showTeam() {
    await page.goto(atCustodian)
    await showScreen(page, 'Review')
    await page.getByRole('navigation', { name: 'Review' }).getByRole('button', { name: 'Team' }).click()
  }
  async function save(verb, screenshot) {
    const folder = scratch()
    await page.getByLabel('Save in').fill(folder)
    await inspect(page, screenshot)
    await button(page, verb).click()
    await button(page, 'Done').click(SLOW)
    return join(folder, readdirSync(folder)[0])
  }

  await page.goto(atCustodian)
  await button(page, 'Start from a commit').click()
  await page.getByLabel('Repository', { exact: true }).fill(makeFixRepo().repo)
  await page.getByLabel('Test command').fill('node --test')
  await page.getByText('More options').click()
  await page.getByLabel('Runs of each side').fill('2')
  await button(page, 'Draft the task').click()
  await expect(dialog).toContainText('npm ci --ignore-scripts', SLOW)
  await inspect(page, 'from-git')
  await button(page, 'Approve and continue').click()
  await expect(dialog).toContainText('1 test must turn green, and 1 must stay green', SLOW)
  await inspect(page, 'from-git-drafted')
  await button(page, 'Edit the task').click()
  await button(page, /^Reveal/)
    .first()
    .click()
  await page.getByLabel('Title', { exact: true }).fill('Waits between retries')
  await button(page, 'Save task').click()
  await expect
    .poll(async () => (await custodian.call('tasks.list', { suite: 'fixes' })).items[0].version)
    .toBe(2)

  await showTeam()
  await choose(page, 'More', 'Send tasks to verify')
  const pack = await save('Make the pack', 'team-send-tasks')

  await page.goto(atReviewer)
  await expect(button(page, 'Review for a team')).toBeVisible()
  await drop(page, [pack])
  await button(page, 'Open').click()
  await button(page, 'Done').click()
  await button(page, 'Prepare').click()
  await button(page, 'Approve and run 1 command').click(SLOW)
  await expect(dialog).toContainText('Everything is prepared.', SLOW)
  await button(page, 'Close').click()
  await button(page, 'Return a result').click()
  const result = await save('Make the pack', 'team-result')
  // Another vault may have a suite of this name, so a lock forgets what was to be purged.
  await button(page, 'Purge').click()
  await page.evaluate(() => fetch('call', { method: 'POST', body: '{"method":"vault.lock","input":{}}' }))
  await button(page, 'Unlock').click()
  await expect(page.getByRole('table', { name: 'Sent to you' })).toBeVisible()
  await expect(dialog).toBeHidden()
  await button(page, 'Purge').click()
  const receipt = await save('Purge and sign', 'team-purge')
  await expect(page.getByRole('table', { name: 'Sent to you' })).toBeHidden()

  await showTeam()
  await drop(page, [result, receipt])
  await button(page, 'Open').click()
  await expect(dialog).toContainText('as the verifier of 1 task. The suite has')
  await expect(dialog).toContainText('That is their word, and not a proof.')
  await button(page, 'Done').click()
  await choose(page, 'More', 'Revoke the key')
  await button(page, 'Revoke').click()
  await button(page, 'Done').click()
  await expect(page.getByRole('table', { name: 'People' })).toContainText(
    'RevokedSays purged01 task01 holdout',
  )
  await inspect(page, 'team-roster')
  await button(page, 'Reviewer A').click()
  await expect(dialog).toContainText('Sent in a pack to its verifier')
  await inspect(page, 'team-member')
})
