// Takes the pictures in docs/images from the demo, as the built app shows it.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { chromium, type Page } from '@playwright/test'
import { findChromium } from '../src/main/browser/find-chromium.ts'
import { ROOT } from './setup/processes.js'

/** Each picture's name, and the way to it from the one before. */
const PICTURES: Record<string, (page: Page) => Promise<void>> = {
  async suite(page) {
    await page.getByRole('button', { name: 'look around a demo' }).click()
    await page.getByLabel('Current suite').selectOption('coding-agent-maintenance-suite')
    await page.getByRole('table', { name: 'Leaderboard' }).waitFor()
    await page.getByRole('group', { name: 'Real results' }).waitFor()
  },
  async desk(page) {
    await page.getByRole('button', { name: 'Review', exact: true }).click()
    await page.getByRole('button', { name: 'Start', exact: true }).click()
    await page.getByRole('button', { name: /refactor-api-error-handling/ }).click()
    await page.getByRole('heading', { name: /API error/ }).waitFor()
    await page.getByRole('tab', { name: 'Diff' }).click()
    await page.locator('.diff-line.added [data-token]').first().waitFor()
  },
  async brief(page) {
    await page.getByRole('button', { name: 'Brief', exact: true }).click()
    await page.getByLabel('Save to folder').fill('brief')
    await page.getByLabel('Save to folder').blur()
    await page.getByText('How sure this is').waitFor()
  },
}

const home = mkdtempSync(join(tmpdir(), 'holdfast-screenshots-'))
const host = spawn(process.execPath, [join(ROOT, 'out/main/cli.js'), 'open', '--no-window'], {
  env: { PATH: process.env.PATH, HOME: home, USERPROFILE: home, HOLDFAST_SETTINGS_DIR: home },
  stdio: ['ignore', 'pipe', 'inherit'],
})
const ended = once(host, 'exit')
try {
  const [url] = await once(createInterface(host.stdout), 'line')
  const browser = await chromium.launch({ executablePath: findChromium() })
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } })
  // The demo is built on the way.
  page.setDefaultTimeout(120_000)
  await page.goto(url)
  for (const [name, reach] of Object.entries(PICTURES)) {
    await reach(page)
    await page.mouse.move(0, 0)
    await page.screenshot({ path: join(ROOT, `docs/images/${name}.png`) })
    console.log(`Wrote docs/images/${name}.png`)
  }
  await browser.close()
} finally {
  host.kill()
  await ended
  rmSync(home, { recursive: true, force: true })
}
