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

async function visit(query, system) {
  await page.emulateMedia({ colorScheme: system })
  if (page.url() !== app + query) await page.goto(app + query)
}

/** Each element's text colour and backdrop as RGB. A canvas blends the layers, in whatever notation they are written. */
const colours = (selector) =>
  page.evaluate((all) => {
    const canvas = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true })
    const blend = (layers) => {
      for (const layer of ['white', ...layers]) {
        canvas.fillStyle = layer
        canvas.fillRect(0, 0, 1, 1)
      }
      return [...canvas.getImageData(0, 0, 1, 1).data.slice(0, 3)]
    }
    return [...document.querySelectorAll(all)].map((element) => {
      const layers = []
      for (let box = element; box; box = box.parentElement) layers.unshift(getComputedStyle(box).backgroundColor)
      return { text: element.textContent, ink: blend([...layers, getComputedStyle(element).color]), paper: blend(layers) }
    })
  }, selector)

function luminance(rgb) {
  const [r, g, b] = rgb.map((byte) => byte / 255).map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4))
  return 0.2126 * r + 0.7152 * g + 0.0722 * b
}

async function assertLegibleInTheDark(selector) {
  // Without this, an unstyled page would pass: black on white has the best contrast of all.
  for (const { paper } of await colours('body, .services')) assert.ok(luminance(paper) < 0.1, 'the page should be dark')
  const found = await colours(selector)
  assert.ok(found.length > 0, `nothing matches ${selector}`)
  for (const { text, ink, paper } of found) {
    const [darker, lighter] = [luminance(ink), luminance(paper)].sort((a, b) => a - b)
    const ratio = (lighter + 0.05) / (darker + 0.05)
    assert.ok(ratio >= 4.5, `"${text}" has ${ratio.toFixed(2)}:1`)
  }
}

async function assertSignedOff() {
  const hex = (rgb) => Buffer.from(rgb).toString('hex')
  const signedOff = {
    h1: '18202c on f5f6f8',
    'header a': '1d56c4 on f5f6f8',
    '.notice p': '18202c on fff7e0',
    '.detail': '4a5565 on ffffff',
    '.badge.ok': '14602f on dcf5e5',
    '.badge.warn': '704d00 on fdf0cf',
    '.badge.down': '9c1f18 on fde3e1',
  }
  for (const [selector, expected] of Object.entries(signedOff)) {
    const [{ ink, paper }] = await colours(selector)
    assert.equal(`${hex(ink)} on ${hex(paper)}`, expected, selector)
  }
}

test('badges are legible when dark is chosen', async () => {
  await visit('?theme=dark', 'light')
  await assertLegibleInTheDark('.badge')
})

test('service details are legible when dark is chosen', async () => {
  await visit('?theme=dark', 'light')
  await assertLegibleInTheDark('.detail')
})

test('the incident notice is legible when dark is chosen', async () => {
  await visit('?theme=dark', 'light')
  await assertLegibleInTheDark('.notice strong, .notice p')
})

test('the three states keep distinct colours in the dark', async () => {
  await visit('?theme=dark', 'light')
  const looks = (await colours('.badge')).map(({ ink, paper }) => `${ink} on ${paper}`)
  assert.equal(new Set(looks).size, 3)
})

test('headings and service names stay legible in the dark', async () => {
  await visit('?theme=dark', 'light')
  await assertLegibleInTheDark('h1, h2, header a')
})

test('all text is legible when the system is dark', async () => {
  await visit('', 'dark')
  await assertLegibleInTheDark('h1, h2, a, p, strong, .badge')
})

test('the light palette is exactly as signed off', async () => {
  await visit('', 'light')
  await assertSignedOff()
})

test('choosing light overrides a dark system', async () => {
  await visit('?theme=light', 'dark')
  await assertSignedOff()
})
