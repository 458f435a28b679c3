import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { commandLine } from '#test/command.ts'
import { briefedMonth, NEW_TASK } from '#test/month.ts'
import { suiteFolder } from '#test/suites.ts'
import { button, expect, inspect, serveHere, showScreen, test } from './support.ts'

test('a buyer challenges a brief, and its author answers, corrects it and rolls over', async ({
  page,
  browser,
}) => {
  test.slow()
  const { call, folder, at, first, disputed } = await briefedMonth()
  const [lab, laptop] = await Promise.all([serveHere(folder), commandLine().serve()])
  const context = await browser.newContext()
  const buyer = await context.newPage()
  await buyer.goto(laptop.url)
  await button(buyer, 'challenge it').click()
  await buyer.getByLabel('Your key file').fill(at('buyer.key'))
  await button(buyer, 'Make a new key').click()
  const recipient = await buyer.getByText(/^age1/).innerText()
  await inspect(buyer, 'challenge-key')

  await page.goto(lab)
  await showScreen(page, 'Brief')
  await button(page, 'Issued').click()
  await button(page, 'Answer a challenge to brief 1').click()
  await page.getByLabel('Disputed handle or digest').fill(disputed.digest)
  await page.getByLabel('Buyer', { exact: true }).fill('Harbour board')
  await page.getByLabel("Buyer's public key").fill(recipient)
  await page.getByLabel('Save as').fill(at('answer.age'))
  await inspect(page, 'challenge-answer')
  await button(page, 'Disclose').click()
  await expect(page.getByRole('dialog')).toContainText("the task's retirement is proposed")
  await button(page, 'Done').click()

  await buyer.getByLabel("The answer's file").fill(at('answer.age'))
  await buyer.getByLabel("The brief's folder").fill(at('first'))
  await buyer.getByLabel("Its signer's fingerprint").fill(first.fingerprint)
  await button(buyer, 'Verify and read').click()
  await expect(buyer.getByRole('dialog')).toContainText(/Verified.*northern lighthouse.*forty, 7, noon/s)
  await inspect(buyer, 'challenge-read')

  const { traceId } = await call('briefs.lookUp', { suite: 'suite', number: 1, name: disputed.digest })
  await call('traces.override', { traceId, check: 'contains-1', met: true, reason: 'A numeral is fine.' })
  await button(page, 'Correct brief 1').click()
  await expect(page.getByLabel('Prepared for')).toHaveValue('Harbour board')
  await page.getByLabel('Reason for the correction').fill('A check refused a numeral.')
  const preview = page.getByRole('region', { name: 'Preview' })
  await expect(preview).toContainText(/refused a numeral.*The result of 1 trace changed/s)
  await page.getByLabel('Add a PDF').uncheck()
  await page.getByLabel('Save to folder').fill(at('corrected'))
  await button(page, 'Sign and save').click()
  await expect(page.getByText('Signed as brief 2')).toBeVisible()
  await preview.getByRole('heading', { name: 'What was corrected' }).evaluate((each) => each.scrollIntoView())
  await inspect(page, 'correction')
  await button(page, 'Issued').click()
  await expect(page.getByText('Superseded by brief 2.')).toBeVisible()
  await inspect(page, 'issued-briefs')
  await button(page, 'Next month').click()

  await button(page, 'Roll over').click()
  await page.getByLabel('Suite folder with new tasks').fill(suiteFolder({}, {}, { 'tasks.jsonl': NEW_TASK }))
  await button(page, 'Preview').click()
  await expect(page.getByRole('dialog')).toContainText('Add pilot-boats.')
  await page.getByLabel(/^Retire lamp-oil/).check()
  await page.getByLabel('Replacement for lamp-oil').selectOption('pilot-boats')
  await page.getByLabel('Make it public').check()
  await button(page, 'Preview').click()
  await expect(page.getByRole('dialog')).toContainText(
    'Retire lamp-oil, replaced by pilot-boats, and make it',
  )
  await page.getByLabel('Save the seal as').fill(at('next.seal.json'))
  await inspect(page, 'rollover')
  await button(page, 'Roll over and seal').click()
  await button(page, 'Run the new version').click()
  await expect(page.getByRole('dialog')).toContainText('16 traces of local/large, local/small')
  await button(page, 'Start the run').click()
  await expect
    .poll(async () => (await call('runs.list', { suite: 'suite' })).map(({ state }) => state))
    .toEqual(['finished', 'finished'])

  await call('briefs.issue', { suite: 'suite', out: at('next'), draft: { client: 'Harbour board' } })
  await buyer.goto(pathToFileURL((await call('briefs.saveVerifier', { out: at('page') })).file).href)
  for (const [name, heading] of [
    ['corrected', 'What was corrected'],
    ['next', 'Month on month'],
  ]) {
    await buyer.getByLabel("The brief's folder").setInputFiles(at(name))
    expect(readFileSync(join(at(name), 'brief.html'), 'utf8')).toContain(heading)
    await expect(buyer.getByRole('status')).toContainText('recomputed from evidence.json, and agree')
  }
  await context.close()
})
