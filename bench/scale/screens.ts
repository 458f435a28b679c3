import { chromium, type Page } from '@playwright/test'
import { showCount } from '#shared/text/display.ts'
import { stop } from '../../scripts/setup/processes.js'
import { findChromium } from '../../src/main/browser/find-chromium.ts'
import type { Benchmark } from '../benchmark.ts'
import { serveVault } from '../host.ts'
import { holdfastIn, median } from '../measure.ts'
import { type Comparison, figure, reportRatios } from '../report.ts'
import { freshHome, importInto, timed } from './bench-vault.ts'
import { type Sizes, writeLargeTraces } from './large-traces.ts'
import { NEEDLE } from './workload.ts'

const SMALL: Sizes = { steps: 74, lines: 100, screenshots: 20 }
const VIEWS = [
  {
    of: 'steps',
    tab: 'Transcript',
    shows: '[role=tabpanel] article',
    scrolls: 'section[aria-label=Transcript]',
  },
  { of: 'lines', tab: 'Diff', shows: '.diff-line', scrolls: 'section[aria-label=Diff]' },
  { of: 'screenshots', tab: 'Screenshots', shows: '.filmstrip img', scrolls: '.filmstrip' },
] as const
type View = (typeof VIEWS)[number]

/** A very large trace against a small one of its kind, in Chromium. */
export const screens: Benchmark = {
  sides: [],

  install() {
    if (!findChromium()) stop('The screens benchmark needs Chromium or Chrome.')
  },

  async run({ rounds, size = 100_000 }, scratch) {
    const large: Sizes = { steps: size, lines: Math.ceil(size / 2), screenshots: Math.ceil(size / 200) }
    const home = freshHome(scratch, 'screens')
    const browser = await chromium.launch({ executablePath: findChromium() })
    try {
      const page = await browser.newPage({ viewport: { width: 1280, height: 800 } })
      importInto(
        home,
        [await writeLargeTraces(page, home, { warm: { ...SMALL, screenshots: 2 }, small: SMALL, large })],
        9,
      )
      // Or the search index would be built in the background meanwhile.
      holdfastIn(home, 'search', NEEDLE)
      return await serveVault(home, async (url) => {
        const rows: Comparison[] = []
        for (const view of VIEWS)
          rows.push(...(await compare(page, url, view, `${showCount(large[view.of])} ${view.of}`, rounds)))
        const isMet = reportRatios(['In the window', 'Small trace', 'Large trace'], rows)
        console.log(await timeFinding(page, url, size))
        return isMet
      })
    } finally {
      await browser.close()
    }
  },
}

async function compare(
  page: Page,
  url: string,
  view: View,
  name: string,
  rounds: number,
): Promise<Comparison[]> {
  const sides = ['small', 'large'].map((size) => ({ size, firsts: [] as number[], frames: [] as number[] }))
  for (let round = 0; round < rounds; round++) {
    for (const { size, firsts, frames } of sides) {
      firsts.push(await openTrace(page, url, view, size))
      frames.push(...(await scroll(page, view)))
    }
  }
  const [bare = 0, ours = 0] = sides.map(({ firsts }) => median(firsts))
  const [bareFrame = 0, frame = 0] = sides.map(
    ({ frames }) => frames.sort((a, b) => a - b)[Math.floor(0.95 * frames.length)],
  )
  return [
    { name: `${name}: first screen`, unit: 'ms', bare, ours, most: 2 },
    { name: `${name}: scrolling, 95th percentile frame`, unit: 'ms', bare: bareFrame, ours: frame, most: 2 },
  ]
}

/** From a click in the list to the frame after its evidence is drawn. The page is new, and has shown one other trace. */
async function openTrace(page: Page, url: string, view: View, size: string): Promise<number> {
  const showList = async (): Promise<void> => {
    await page.getByRole('navigation', { name: 'Screens' }).getByRole('button', { name: 'Traces' }).click()
    await page.locator('button.list-row').first().waitFor()
  }
  await page.goto(url)
  await showList()
  await page.getByRole('button', { name: `${view.of}-warm` }).click()
  await page.getByRole('tab', { name: view.tab }).click()
  await page.locator(view.shows).first().waitFor()
  await showList()
  return page.evaluate(`new Promise((resolve) => {
    const started = performance.now()
    ;[...document.querySelectorAll('button.list-row')].find((row) => row.textContent.startsWith('${view.of}-${size}')).click()
    requestAnimationFrame(function look() {
      const shown = document.querySelector('${view.shows}')
      if (!shown || shown.complete === false) return requestAnimationFrame(look)
      setTimeout(() => resolve(performance.now() - started))
    })
  })`)
}

/** The time between frames, at 40 pixels a frame, which turns round at either end. */
function scroll(page: Page, view: View): Promise<number[]> {
  return page.evaluate(`(async () => {
    const scroller = document.querySelector('${view.scrolls}')
    const side = scroller.matches('.filmstrip') ? 'scrollLeft' : 'scrollTop'
    const frames = []
    for (let by = 40, last = await new Promise(requestAnimationFrame); frames.length < 90; ) {
      const before = scroller[side]
      scroller[side] += by
      if (scroller[side] === before) by = -by
      const now = await new Promise(requestAnimationFrame)
      frames.push(now - last)
      last = now
    }
    return frames
  })()`)
}

async function timeFinding(page: Page, url: string, steps: number): Promise<string> {
  await openTrace(page, url, VIEWS[0], 'large')
  const failure = await timed(async () => {
    await page.getByRole('button', { name: 'Next failure' }).click()
    await page.getByText(`Step ${showCount(steps)} of`).waitFor()
    await page.getByText(NEEDLE).waitFor()
  })
  await page.getByRole('button', { name: 'Find', exact: true }).click()
  const find = await timed(async () => {
    await page.getByLabel('Find in the trace').fill(NEEDLE)
    await page.getByText('1 of 1', { exact: true }).waitFor()
  })
  return `The last of ${showCount(steps)} steps is reached by Next failure in ${figure(failure, 'ms')}, and by Find in ${figure(find, 'ms')}.`
}
