import { marked, openEvidence } from './evidence-fixture.ts'
import { button, drawLate, expect, inspect, test } from './support.ts'

const tab = (page, name) => page.getByRole('tab', { name })

test('a long transcript, a large patch and screenshots can each be read', async ({ page }) => {
  await drawLate(page)
  await openEvidence(page)
  const transcript = page.getByRole('region', { name: 'Transcript' })
  const step = transcript.locator('[aria-current=step]')

  await test.step('transcript', async () => {
    await expect(transcript.locator('.markdown strong')).toHaveText('loosen the check')
    await expect(button(page, /^Reasoning/)).toHaveAttribute('aria-expanded', 'false')
    await button(page, 'Next failure').click()
    await expect(step.locator('pre')).toHaveText('3 passed, 1 failed')
    const colourOf = (text) =>
      step.getByText(text, { exact: true }).evaluate((each) => getComputedStyle(each).color)
    expect(await colourOf('3 passed')).not.toBe(await colourOf('1 failed'))
    await button(page, 'Next failure').click()
    await expect(step.getByText('exit code 139').first()).toBeInViewport()
    await expect(page.getByText('Step 2,901 of 3,000')).toBeVisible()
    expect(await transcript.locator('article').count()).toBeLessThan(40)
    await button(page, 'Next failure').click()
    await expect(page.getByText('No later step failed.')).toBeVisible()
  })

  await test.step('find', async () => {
    await button(page, 'Find').click()
    await page.keyboard.type('GUEST')
    await expect(page.getByText('1 of 2', { exact: true })).toBeVisible()
    await page.keyboard.press('Enter')
    await expect(page.locator('.diff-line[aria-current]')).toContainText('"guest"')
    await page.keyboard.press('Shift+Enter')
    await expect(step.getByText('never look at guests')).toBeInViewport()
    await expect.poll(() => marked(page, 'target')).toEqual(['guest'])
    await inspect(page, 'evidence-transcript')
    await page.getByLabel('Find in the trace').fill('**loosen')
    await expect.poll(() => marked(page, 'target')).toEqual(['**loosen'])
    await page.getByLabel('Find in the trace').fill('segmentation fault')
    await expect.poll(() => marked(page, 'target')).toEqual(['Segmentation fault'])
    const top = () =>
      page.evaluate(() => [...CSS.highlights.get('target')][0]?.getBoundingClientRect().top ?? 0)
    await expect.poll(async () => Math.abs((await top()) - 480)).toBeLessThan(300)
    await page.getByLabel('Find in the trace').fill('package-49999')
    await expect(page.locator('.diff-line[aria-current]')).toHaveText('49999+package-49999')
    await expect(page.locator('.diff-line[aria-current]')).toBeInViewport()
    expect(await page.locator('.diff-line').count()).toBeLessThan(80)
    await page.keyboard.press('Escape')
    await tab(page, 'Transcript').click()
  })

  await test.step('diff', async () => {
    await tab(page, 'Diff').click()
    await expect(page.getByRole('navigation', { name: 'Changed files' }).getByRole('button')).toHaveText([
      'check.py+3 −2',
      'new.ts+0 −0',
      'logo.pngbinary',
      'yarn.lock+50,000 −0',
    ])
    const diff = page.getByRole('region', { name: 'Diff' })
    await expect(diff.locator('.added')).toHaveText([/^41\+.*U\+202E U\+2066$/, /^42\+/, /^212\+/])
    await expect(diff.locator('.removed')).toHaveText([/^41−/, /^211−/])
    await expect(diff.locator('.changed')).toHaveText(['30', '3'])
    await expect(diff.locator('[data-token=keyword]').first()).toHaveText('def')
    await expect(diff).toContainText(
      /Hidden bidirectional characters.*old.ts → src\/new.ts.*A binary file.*Show 50,000 lines/s,
    )
    await button(page, 'Split').click()
    await expect(diff.locator('.diff-pair').last()).toHaveText(/^211−.*days=30\)212\+.*days=3\)$/)
    await inspect(page, 'evidence-split')
  })

  await test.step('screenshots', async () => {
    await tab(page, 'Screenshots').click()
    const strip = page.getByRole('navigation', { name: 'Filmstrip' })
    await expect(strip.getByRole('button')).toHaveText(['Before: home', 'After: home', 'Step 4'])
    const [before, after] = ['Before: home', 'After: home'].map((name) => page.getByRole('img', { name }))
    await button(page, 'Zoom in').click()
    const [left, right] = [await before.boundingBox(), await after.boundingBox()]
    expect(left.width).toBeGreaterThan(400)
    await page.mouse.move(right.x + 200, right.y + 200)
    await page.mouse.down()
    await page.mouse.move(right.x + 230, right.y + 200)
    await page.mouse.up()
    await expect.poll(async () => (await before.boundingBox()).x).toBeCloseTo(left.x + 30, 0)
    await button(page, 'Fit').click()
    await page.getByLabel('Comparison', { exact: true }).selectOption('Slider')
    await page.getByLabel('Divider').fill('25')
    await expect(page.locator('.before-part')).toHaveCSS('width', '100px')
    await page.locator('.divider-handle').dragTo(after, { force: true })
    await expect(page.getByLabel('Divider')).toHaveValue('50')
    await inspect(page, 'evidence-slider')
    await page.getByLabel('Comparison', { exact: true }).selectOption('Difference')
    await expect(page.getByText('4,000 of 120,000 pixels differ (3.33%)')).toBeVisible()
    await inspect(page, 'evidence-difference')
    await strip.getByRole('button', { name: 'Step 4' }).click()
    await button(page, /^Pin,/).click()
    await strip.getByRole('button', { name: 'Before: home' }).click()
    await expect(page.locator('.captions')).toHaveText(/Step 4.*Before: home/)
    await expect(page.getByText('4,000 of 120,000 pixels differ')).toBeVisible()
  })
})

test('a search masks holdouts, filters, and opens a trace at the match', async ({ page }) => {
  const { importFiles } = await openEvidence(page)
  const messages = [{ role: 'assistant', content: 'A <b>secret</b> segmentation fault' }]
  await importFiles({ 'rows.json': [{ task: 'hidden', model: 'other', messages }] })
  await button(page, 'Search').click()
  await page.getByLabel('Text to search for').fill('segmentation FAULT')
  await page.keyboard.press('Enter')
  const hits = page.getByRole('region', { name: 'Results' }).getByRole('button')
  await expect(hits).toHaveText([/gate.*step 2901.*noise Segmentation fault/, /hidden.*Masked/])
  await inspect(page, 'search')
  await button(page, 'Reveal all in suite').click()
  await expect(hits.last()).toContainText('A <b>secret</b> segmentation fault')
  await page.getByLabel('Split').selectOption('Public')
  await expect(hits).toHaveCount(1)
  await hits.click()
  await expect.poll(() => marked(page, 'target')).toEqual(['Segmentation fault'])
  await expect(page.getByText('Step 2,901 of 3,000')).toBeVisible()
  await page.goBack()
  await expect(hits).toHaveCount(1)
})
