import assert from 'node:assert/strict'
import { createRequire } from 'node:module'
import { after, before, test } from 'node:test'

// Playwright comes from the task's toolchain through NODE_PATH, which only require() reads.
const { chromium } = createRequire(import.meta.url)('@playwright/test')
const app = new URL('../index.html', import.meta.url).href
let browser
let page

before(async () => {
  browser = await chromium.launch({
    executablePath: process.env.HOLDFAST_CHROMIUM,
    args: ['--allow-file-access-from-files'],
  })
  page = await browser.newPage()
})
after(() => browser?.close())

// The app answers keys synchronously, so these read the page once and never wait.
const isOpen = () => page.locator('#palette').isVisible()
const focused = () => page.evaluate(() => document.activeElement.id)
const titles = () => page.locator('#results b').allTextContents()
const webhookPages = ['Webhook events', 'Webhook signing', 'Retries']

async function openWith(key) {
  await page.keyboard.press(key)
  assert.ok(await isOpen(), `${key} should open the palette`)
}

test('Command-K opens the palette with the cursor in its field', async () => {
  await page.goto(app)
  await openWith('Meta+k')
  assert.equal(await focused(), 'query')
})

test('either chord opens the palette from the feedback box', async () => {
  await page.goto(app)
  for (const chord of ['Control+k', 'Meta+k']) {
    await page.focus('#feedback')
    await openWith(chord)
    await page.keyboard.press('Escape')
  }
})

test('a capitalised query lists the matching pages', async () => {
  await page.goto(app)
  await openWith('Control+k')
  await page.keyboard.insertText('API Key')
  assert.deepEqual(await titles(), ['API keys', 'Rate limits'])
})

test('a shared link with capitals lists its results', async () => {
  await page.goto(`${app}?q=WEBHOOK`)
  assert.deepEqual(await titles(), webhookPages)
})

test('Ctrl-K and slash open the palette from the page', async () => {
  await page.goto(app)
  for (const key of ['Control+k', '/']) {
    await openWith(key)
    assert.equal(await page.inputValue('#query'), '')
    await page.keyboard.press('Escape')
    await page.focus('#open-search')
  }
})

test('a bare K leaves the palette shut', async () => {
  await page.goto(app)
  await page.keyboard.press('k')
  assert.equal(await isOpen(), false)
})

test('a slash typed in the feedback box stays there', async () => {
  await page.goto(app)
  await page.focus('#feedback')
  await page.keyboard.type('ok/no')
  assert.equal(await isOpen(), false)
  assert.equal(await page.inputValue('#feedback'), 'ok/no')
})

test('Escape hands focus back to the opener', async () => {
  await page.goto(app)
  await page.focus('#open-search')
  await openWith('Enter')
  await page.keyboard.press('Escape')
  assert.equal(await isOpen(), false)
  assert.equal(await focused(), 'open-search')
})

test('the arrow keys and Enter follow a result', async () => {
  await page.goto(`${app}?q=webhook`)
  assert.deepEqual(await titles(), webhookPages)
  await page.keyboard.press('ArrowDown')
  await page.keyboard.press('Enter')
  assert.equal(await page.evaluate(() => location.hash), '#webhook-signing')
})
