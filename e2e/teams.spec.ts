import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { numberedTasks, runnableVault } from '#test/runs.ts'
import { scratch } from '#test/scratch.ts'
import { team, vaultOf } from '#test/team.ts'
import { button, drop, expect, inspect, serveHere, showScreen, test } from './support.ts'

const tab = (page, name) =>
  page.getByRole('navigation', { name: 'Review' }).getByRole('button', { name }).click()

/** Submits the open dialog with a new folder, and returns the file that it wrote there. */
async function saveIn(page, verb, screenshot?) {
  const folder = scratch()
  await page.getByLabel('Save in').fill(folder)
  if (screenshot) await inspect(page, screenshot)
  await button(page, verb).click()
  await button(page, 'Done').click()
  return join(folder, readdirSync(folder)[0])
}

test('a reviewer gets a pack, grades it offline and returns it, and the custodian adjudicates a disagreement', async ({
  page,
}) => {
  const { custodian, queue } = await team()
  const reviewer = await vaultOf('Reviewer A')
  await queue({ name: 'Late parcels', filter: { task: 'late' } })
  const [atCustodian, atReviewer] = await Promise.all(
    [custodian, reviewer].map(({ folder }) => serveHere(folder)),
  )
  const showTeam = async (url) => {
    await page.goto(url)
    await showScreen(page, 'Review')
    await tab(page, 'Team')
  }

  await page.goto(atReviewer)
  await button(page, 'Review for a team').click()
  await button(page, 'Save identity file').click()
  const identity = await saveIn(page, 'Save', 'team-identity')

  await showTeam(atCustodian)
  await button(page, 'Enrol a reviewer').click()
  await page.getByLabel('Identity file').fill(identity)
  await button(page, 'Continue').click()
  await expect(page.getByRole('dialog')).toContainText(reviewer.fingerprint)
  await inspect(page, 'team-enrol')
  await button(page, 'It matches: enrol').click()
  await button(page, 'Make a pack for Reviewer A').click()
  const pack = await saveIn(page, 'Make the pack', 'team-make')

  await page.goto(atReviewer)
  await expect(button(page, 'Save identity file')).toBeVisible()
  await drop(page, [pack])
  await button(page, 'Open').click()
  await expect(page.getByRole('dialog')).toContainText('a signer unknown to this vault')
  await expect(page.getByRole('dialog')).not.toContainText(custodian.fingerprint)
  await inspect(page, 'team-refused')
  await page.getByLabel("Signer's fingerprint").fill(custodian.fingerprint)
  await button(page, 'Open').click()
  await button(page, 'Start reviewing').click()
  await button(page, "Reveal this suite's holdouts").click()
  for (const done of [0, 1]) {
    await expect(page.getByRole('navigation', { name: 'Queue' })).toContainText(`${done} of 2`)
    await expect(page.locator('[data-showing]').getByText('The reply is courteous.')).toBeVisible()
    await page.keyboard.press('Digit1')
    await page.keyboard.press('Control+Enter')
  }
  await expect(page.getByText('Nothing is left for you here')).toBeVisible()
  await expect(page.getByText('Return your grades from Team.')).toBeVisible()
  await showTeam(atReviewer)
  await expect(page.getByRole('table', { name: 'Sent to you' })).toContainText('2 of 2')
  await inspect(page, 'team-reviewer')
  await button(page, 'Return grades').click()
  const grades = await saveIn(page, 'Make the pack', 'team-return')

  await showTeam(atCustodian)
  await button(page, 'Open a pack').click()
  const choosing = page.waitForEvent('filechooser')
  await button(page, 'Choose packs…').click()
  await (await choosing).setFiles([pack, grades])
  await button(page, 'Open').click()
  await expect(page.getByRole('alert')).toContainText('is for Reviewer A')
  await expect(page.getByText('Merged 2 grades from Reviewer A')).toBeVisible()
  await inspect(page, 'team-merged')
  await button(page, 'Close').click()
  const rows = [
    'late-zebra-9,Reviewer B,accepted',
    'late-okapi-2,Reviewer B,rejected',
    'nowhere,Reviewer B,partial',
  ]
  await button(page, 'Import grades').click()
  await page
    .getByLabel('File', { exact: true })
    .fill(join(scratch({ 'g.csv': ['traceId,reviewer,outcome', ...rows].join('\n') }), 'g.csv'))
  await button(page, 'Import').last().click()
  await expect(page.getByRole('dialog')).toContainText('Imported 2 grades, marked unsigned. Rejected 1 row.')
  await button(page, 'Done').click()
  await inspect(page, 'team-custodian')

  await tab(page, 'Agreement')
  await expect(page.getByRole('table', { name: 'Pairs' })).toContainText(
    'Reviewer A and Reviewer B250.0%0.000',
  )
  await button(page, 'Adjudicate').click()
  await button(page, "Reveal this suite's holdouts").click()
  await expect(page.getByText('Reviewer B')).toBeVisible()
  await inspect(page, 'adjudication')
  await page.keyboard.press('Digit4')
  await page.keyboard.press('Control+Enter')
  await expect(page.getByText('Nothing is left for you here')).toBeVisible()
  await showScreen(page, 'Review')
  await tab(page, 'Agreement')
  await expect(page.getByText('Final: Rejected, decided by Test lab')).toBeVisible()
})

test('the agreement screen starts empty, then shows pairs, disagreements and where a judge erred', async ({
  page,
}) => {
  const checks = [{ type: 'judge', id: 'kind', rubric: 'It is kind.' }]
  const vault = await runnableVault(numberedTasks(4, { checks, split: 'public' }))
  const text = JSON.stringify({ reason: 'So it reads.', quote: '', met: true })
  await vault.addProvider('judge', { respond: () => ({ text }) })
  await vault.run({ judge: 'judge/big' })
  await page.goto(await serveHere(vault.folder))
  await showScreen(page, 'Review')
  await tab(page, 'Agreement')
  await expect(page.getByText('No trace has two grades yet')).toBeVisible()

  const outcomes = {
    'Reviewer A': ['accepted', 'accepted', 'rejected', 'accepted-with-review'],
    'Reviewer B': ['accepted', 'accepted', 'partial', 'accepted-with-review'],
    'Reviewer C': ['accepted'],
  }
  const traces = await vault.traces()
  const rows = Object.entries(outcomes).flatMap(([reviewer, own]) =>
    own.map((outcome, index) => ({ traceId: traces[index].traceId, reviewer, outcome })),
  )
  await vault.call('grades.import', { suite: 'suite', file: join(scratch({ 'g.json': rows }), 'g.json') })
  await expect(page.getByRole('table', { name: 'Pairs' })).toContainText(
    'Reviewer A and Reviewer C1100.0%undefined',
  )
  await expect(page.getByRole('table', { name: 'Where judge/big erred' })).toContainText(traces[2].task)
  await inspect(page, 'agreement')
  await button(page, 'Reviewer B and Reviewer C').click()
  await expect(page.getByRole('region', { name: 'Confusion matrix' })).toContainText('Rows: Reviewer B')
  await page.getByRole('table', { name: 'Where judge/big erred' }).scrollIntoViewIfNeeded()
  await inspect(page, 'calibration')

  await tab(page, 'Team')
  await button(page, 'Export grades').click()
  expect(await saveIn(page, 'Export', 'team-export')).toMatch(/suite-grades\.csv$/)
})
