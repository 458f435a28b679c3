import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { editAndSign, soundRows } from '#test/briefs.ts'
import { commandLine } from '#test/command.ts'
import { openTestVault } from '#test/vault.ts'
import { button, expect, inspect, serveHere, showScreen, test } from './support.ts'

test('an author signs a brief, and a buyer with only its folder and a fingerprint verifies it, in the app and offline', async ({
  page,
  browser,
}) => {
  const { call, db, folder, importFiles } = await openTestVault()
  await importFiles({ 'r.json': soundRows() })
  const cli = commandLine(folder)
  const out = join(cli.home, 'brief')
  await page.goto(await serveHere(folder))
  await showScreen(page, 'Brief')
  const preview = page.getByRole('region', { name: 'Preview' })
  await expect(preview).toContainText("cheap and dear can't be told apart")

  await page.getByLabel('Summary').fill('It tripped on ticket number 9.')
  await expect(preview).toContainText('Held back')
  await expect(button(page, 'Sign and save')).toBeDisabled()
  await page.getByLabel('Summary').fill('Both leaders handle <b>refunds</b> well.')
  await expect(preview).toContainText('Both leaders handle <b>refunds</b> well.')
  await inspect(page, 'brief-editor')
  expect((await call('briefs.draft', { suite: 'suite' })).summary).toContain('Both leaders')

  await page.getByLabel('weak', { exact: true }).fill('The budget one')
  await expect(preview).toContainText('clearly ahead of The budget one')
  await page.getByLabel('weak', { exact: true }).fill('')
  await expect(button(page, 'Sign and save')).toBeInViewport({ ratio: 1 })
  await page.getByLabel('Save to folder').fill(out)
  await button(page, 'Sign and save').click()
  await expect(page.getByText('Signed as brief 1')).toBeVisible({ timeout: 40_000 })
  expect(readFileSync(join(out, 'brief.pdf'), 'latin1')).toMatch(
    /^%PDF-[\s\S]*\/Title \(suite: model evaluation brief\)/,
  )

  const { fingerprint } = await call('vault.status', {})
  await page.goto((await commandLine().serve({ HOLDFAST_VAULT: '' })).url)
  await button(page, 'Verify it').click()
  await page.getByLabel('Folder or file to verify').fill(out)
  await page.getByLabel("Signer's fingerprint").fill(fingerprint)
  await button(page, 'Verify').click()
  await expect(page.getByRole('dialog')).toContainText('Verified: the brief is intact')
  await expect(page.getByRole('table')).toContainText(/weakNot ready3/)
  await inspect(page, 'buyer-verify')
  await page.getByLabel('Folder or file to verify').fill(cli.home)
  await expect(page.getByRole('dialog')).not.toContainText('Verified')

  const { file } = await call('briefs.saveVerifier', { out: cli.home })
  const context = await browser.newContext({ offline: true })
  const buyer = await context.newPage()
  await buyer.goto(pathToFileURL(file).href)
  await buyer.getByLabel("The brief's folder").setInputFiles(out)
  const result = buyer.getByRole('status')
  await expect(result).toContainText('the signer is unconfirmed')
  await buyer.getByLabel("The signer's fingerprint").fill(fingerprint)
  await expect(result).toContainText(/Verified.*recomputed from evidence\.json, and agree/s)
  await expect(buyer.getByRole('table')).toContainText(/First choice: cheap.*weak3.*Not ready/)
  await inspect(buyer, 'verifier')

  editAndSign(db, out, 'brief.md', (text) => text.replace(/(\| weak \|) [\d.]+/, '$1 90.0'))
  await buyer.reload()
  await buyer.getByLabel("The brief's folder").setInputFiles(out)
  await expect(result).toContainText(/does not verify.*"Score out of 100" of weak: it says "90\.0"/s)
  await context.close()
})
