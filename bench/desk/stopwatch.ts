import type { Page } from '@playwright/test'

/**
 * Times Ctrl+Enter, from the key event to just after the first frame that has a new heading and `content`.
 * It is source text because it runs in the page, and the same text runs in both pages.
 */
function stopwatch(content: string): string {
  return `window.lap = new Promise((resolve) => {
    const shown = (selector) =>
      [...document.querySelectorAll(selector)].find((each) => each.checkVisibility({ visibilityProperty: true, opacityProperty: true }))
    const heading = () => shown('main h1')?.textContent
    const before = heading()
    addEventListener('keydown', function start(event) {
      if (event.key !== 'Enter') return
      removeEventListener('keydown', start, true)
      requestAnimationFrame(function look() {
        const isThere = heading() && heading() !== before && shown(${JSON.stringify(content)})?.textContent
        if (!isThere) return requestAnimationFrame(look)
        // A message posted from a frame's callback is delivered once that frame has been drawn.
        const { port1, port2 } = new MessageChannel()
        port1.onmessage = () => resolve(performance.now() - event.timeStamp)
        port2.postMessage(null)
      })
    }, true)
  }); undefined`
}

export async function timeChord(page: Page, content: string): Promise<number> {
  await page.evaluate(stopwatch(content))
  await page.keyboard.press('Control+Enter')
  return page.evaluate<number>(
    `Promise.race([lap, new Promise((_, reject) => setTimeout(reject, 20000, new Error('No next trace was painted.')))])`,
  )
}

export interface Screenful {
  heading: string
  texts: string[]
}

/** The pieces of text that lie within the window. */
export function readScreenful(page: Page): Promise<Screenful> {
  return page.evaluate(`(() => {
    const walker = document.createTreeWalker(document.querySelector('main'), NodeFilter.SHOW_TEXT)
    const texts = []
    while (walker.nextNode()) {
      const range = new Range()
      range.selectNode(walker.currentNode)
      const { top, bottom, width } = range.getBoundingClientRect()
      const isShown = walker.currentNode.parentElement.checkVisibility({ visibilityProperty: true, opacityProperty: true })
      if (isShown && width > 0 && bottom > 0 && top < innerHeight) texts.push(walker.currentNode.data)
    }
    return { heading: document.querySelector('[data-showing] h1').textContent, texts }
  })()`)
}

/** A page with no framework, vault or style, that swaps in each screenful on the same chord. */
export async function showBarePage(page: Page, screenfuls: Screenful[]): Promise<void> {
  await page.setContent(
    '<main><h1>Bare</h1><p style="white-space: pre-wrap; font: 13px sans-serif"></p></main>',
  )
  await page.evaluate(`{
    const screenfuls = ${JSON.stringify(screenfuls)}
    addEventListener('keydown', (event) => {
      if (event.key !== 'Enter') return
      const { heading, texts } = screenfuls.shift()
      document.querySelector('h1').textContent = heading
      document.querySelector('p').textContent = texts.join(' ')
    })
  }`)
}
