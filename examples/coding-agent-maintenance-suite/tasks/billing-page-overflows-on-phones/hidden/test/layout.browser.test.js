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

const PHONES = [320, 480]
const DESKTOPS = [1024, 1440]

/** Runs a check at each width. The page is loaded once, since only its layout is read. */
async function at(widths, check) {
  if (page.url() !== app) await page.goto(app)
  for (const width of widths) {
    await page.setViewportSize({ width, height: 800 })
    await check(width)
  }
}

const boxes = (selector) =>
  page.evaluate((all) => [...document.querySelectorAll(all)].map((one) => one.getBoundingClientRect().toJSON()), selector)

async function figuresInEachRow() {
  const rows = Map.groupBy(await boxes('.figures .card'), (box) => Math.round(box.top))
  return [...rows.values()].map((row) => row.length)
}

test('no card reaches past the edge of a phone', () =>
  at(PHONES, async (width) => {
    assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= width, `scrolls at ${width}`)
    for (const card of await boxes('.card')) assert.ok(card.left >= 0 && card.right <= width, `cut off at ${width}`)
  }))

test('the figures form two rows of two on a phone', () =>
  at(PHONES, async () => assert.deepEqual(await figuresInEachRow(), [2, 2])))

test('the last invoice column can be scrolled into view within its card', () =>
  at(PHONES, async (width) => {
    // Only boxes that a finger can scroll are moved. A script could also scroll hidden overflow.
    await page.evaluate(() => {
      for (const box of document.querySelectorAll('#invoices, #invoices *')) {
        if (['auto', 'scroll'].includes(getComputedStyle(box).overflowX)) box.scrollLeft = box.scrollWidth
      }
    })
    const [card] = await boxes('#invoices')
    const [amount] = await boxes('tbody td:last-child')
    assert.ok(amount.width > 0 && amount.right <= Math.min(card.right, width), `out of reach at ${width}`)
  }))

test('the whole transfer reference is inside its card', () =>
  at(PHONES, async (width) => {
    const text = await page.evaluate(() => {
      const range = document.createRange()
      range.selectNodeContents(document.querySelector('.reference'))
      return range.getBoundingClientRect().toJSON()
    })
    const [card] = await boxes('#transfer')
    assert.ok(text.width > 0 && text.right <= Math.min(card.right, width), `cut off at ${width}`)
  }))

test('a phone still gets all six invoice columns', () =>
  at(PHONES, async () => {
    const cells = await boxes('tbody tr:first-child td')
    assert.equal(cells.filter((cell) => cell.width > 0).length, 6)
  }))

test('a desktop keeps the figures in one row', () =>
  at(DESKTOPS, async () => assert.deepEqual(await figuresInEachRow(), [4])))

test('a desktop keeps the menu beside the content', () =>
  at(DESKTOPS, async () => {
    const [menu, content] = await boxes('nav, main')
    assert.deepEqual([menu.width, content.left, content.top], [200, 200, menu.top])
  }))

test('the table fills its card on a desktop', () =>
  at(DESKTOPS, async () => {
    const [card, row] = await boxes('#invoices, tbody tr:first-child')
    assert.ok(Math.abs(card.width - row.width - 30) <= 1, 'only the padding and border should be left')
  }))
