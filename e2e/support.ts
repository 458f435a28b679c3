import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { test as base, expect, type Page } from '@playwright/test'
import { PASSPHRASE } from '#test/command.ts'
import { ROOT } from '#test/paths.ts'
import '#test/reused-threads.ts'
import { afterTest, cleanUp, scratch } from '#test/scratch.ts'
import { startCore } from '#test/vault.ts'
import { startBrowserHost } from '../src/main/browser/server.ts'
import { layoutFaults } from './layout.ts'

/** Notes every request that leaves the host, breach of the page's policy and uncaught error. */
export async function watch(page: Page) {
  const faults: string[] = []
  page.on('request', (request) => {
    const url = request.url()
    if (!/^(http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{48}|data:)/.test(url)) faults.push(`request to ${url}`)
  })
  page.on('pageerror', (error) => faults.push(`uncaught ${error.message}`))
  await page.exposeFunction('reportViolation', (text) => faults.push(`policy violation: ${text}`))
  await page.addInitScript(() =>
    addEventListener('securitypolicyviolation', (event) =>
      window.reportViolation(`${event.violatedDirective} ${event.blockedURI}`),
    ),
  )
  return faults
}

/** Holds back what React leaves for later, as a busy computer does, so that input which would race it always wins. */
export async function drawLate(page: Page) {
  await page.addInitScript(() => {
    const post = MessagePort.prototype.postMessage
    // React's scheduler wakes itself with an empty message.
    MessagePort.prototype.postMessage = function (...message) {
      if (message[0] === null) setTimeout(() => post.apply(this, message), 120)
      else post.apply(this, message)
    }
  })
}

export const test = base.extend({
  page: async ({ page }, use) => {
    const faults = await watch(page)
    if (process.env.HOLDFAST_LONG_TESTS) await drawLate(page)
    await use(page)
    await page.close()
    await cleanUp()
    expect(faults).toEqual([])
  },
})

export { expect }

/** Serves a vault that has no passphrase from this process, whose code is loaded already. Returns the app's address. */
export async function serveHere(vault: string) {
  const { core, call } = startCore({ window: { settingsFolder: scratch(), requestedVault: vault } })
  await call('vault.unlock', { vault })
  const host = await startBrowserHost(core, join(ROOT, 'out/renderer'))
  afterTest(() => core.close().then(host.close))
  return host.url
}

export function button(page: Page, name: string | RegExp) {
  return page.getByRole('button', { name, exact: true })
}

export async function unlock(page: Page, passphrase = PASSPHRASE) {
  await page.getByLabel('Passphrase', { exact: true }).fill(passphrase)
  await button(page, 'Unlock').click()
}

export async function showScreen(page: Page, name: string) {
  await page.getByRole('navigation', { name: 'Screens' }).getByRole('button', { name }).click()
}

export async function choose(page: Page, menu: string, item: string) {
  await button(page, menu).click()
  await page.getByRole('menuitem', { name: item }).click()
}

export async function typeInMonaco(page, label, text) {
  await page.getByRole('textbox', { name: label }).focus()
  await page.keyboard.press('ControlOrMeta+a')
  await page.keyboard.insertText(text)
}

export async function runDialog(page, verb, outcome) {
  await page.getByRole('dialog').getByRole('button', { name: verb, exact: true }).click()
  await expect(page.getByRole('dialog')).toContainText(outcome)
}

/** By key, since the button moves when the preview arrives. */
export async function startImport(page: Page) {
  const start = page.getByRole('dialog').getByRole('button', { name: 'Import', exact: true })
  await expect(start).toBeEnabled()
  await start.press('Enter')
}

/** A real drop from outside the browser, which is the only kind that can carry a folder. */
export async function drop(page: Page, paths: string[]) {
  const devtools = await page.context().newCDPSession(page)
  const data = { items: [], files: paths, dragOperationsMask: 1 }
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await devtools.send('Input.dispatchDragEvent', { type, x: 600, y: 400, data })
}

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8')

const THEMES = ['dark', 'light'] as const

/**
 * Checks the screen's layout, and runs axe. Screens are shared out between the themes by name, and the long tests check each
 * in both. With HOLDFAST_SCREENSHOTS set, both are saved there.
 */
export async function inspect(page: Page, name: string) {
  await page.evaluate(() => document.fonts.ready)
  expect.soft(await page.evaluate(layoutFaults), name).toEqual([])
  if (await page.evaluate(() => !window.axe)) await page.evaluate(AXE)
  const wantsBoth = process.env.HOLDFAST_LONG_TESTS || process.env.HOLDFAST_SCREENSHOTS
  for (const colorScheme of wantsBoth ? THEMES : [THEMES[name.length % 2]]) {
    await page.emulateMedia({ colorScheme })
    const serious = await page.evaluate(async () => {
      // These two visit every element, and find nothing that is serious.
      const rules = { region: { enabled: false }, 'aria-allowed-role': { enabled: false } }
      const options = { rules, iframes: false, resultTypes: ['violations'] }
      const { violations } = await window.axe.run({ exclude: ['.monaco-editor'] }, options)
      return violations
        .filter(({ impact }) => impact === 'serious' || impact === 'critical')
        .map(({ id, nodes }) => `${id} at ${nodes[0].target}`)
    })
    if (process.env.HOLDFAST_SCREENSHOTS)
      await saveAllSizes(page, join(process.env.HOLDFAST_SCREENSHOTS, `${name}-${colorScheme}`))
    expect.soft(serious, `${name}, ${colorScheme}`).toEqual([])
  }
}

async function saveAllSizes(page: Page, stem: string) {
  const usual = page.viewportSize()
  await page.screenshot({ path: `${stem}.png` })
  for (const width of [1024, 1440]) {
    await page.setViewportSize({ width, height: (width * 5) / 8 })
    await page.screenshot({ path: `${stem}-${width}.png` })
  }
  await page.setViewportSize(usual)
}
