import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { between } from './images/image-geometry.ts'
import { comparePixels } from './images/image-pixels.ts'
import { findAll, nearestFailure } from './text/scan.ts'
import { carry } from './text/spans.ts'

const sourceOf = (steps, patch = null) => ({
  steps: async (after, limit) => ({ items: steps.slice(after, after + limit) }),
  patch: async () => patch,
})

test('the nearest failure is found from any step in either direction', async () => {
  const step = fc.oneof(fc.nat(1299), fc.constantFrom(0, 299, 300, 999, 1000, 1001, 1299))
  await fc.assert(
    fc.asyncProperty(fc.array(step, { maxLength: 3 }), step, async (failed, from) => {
      const steps = Array.from({ length: 1300 }, (_, at) =>
        failed.includes(at) ? { failure: 'exit 1' } : {},
      )
      const nearest = (by) => nearestFailure(sourceOf(steps), 1300, from, by, new AbortController().signal)
      const sorted = failed.toSorted((a, b) => a - b)
      expect(await nearest(1)).toBe(sorted.find((at) => at >= from) ?? null)
      expect(await nearest(-1)).toBe(sorted.findLast((at) => at <= from) ?? null)
    }),
    { seed: 6 },
  )
})

test('find reads the answer, every step and the patch, and takes its text literally', async () => {
  const steps = Array.from({ length: 1200 }, () => ({ text: 'axb(' }))
  steps[1100] = { text: 'İ \x1b[1mA.\x1b[0mB(', reasoning: 'a.b(' }
  const source = sourceOf(steps, '--- a/x\n+++ b/a.b(\n@@ -1 +1 @@\n-x\n+a.b()\n')
  const found = await Array.fromAsync(
    findAll(source, { output: 'a.b(', stepCount: 1200, hasPatch: true }, 'a.b('),
  )
  expect(found.at(-1).matches).toMatchObject([
    { step: null },
    { step: 1100, part: 'reasoning' },
    { step: 1100, part: 'text', start: 2, end: 6, quote: 'A.B(' },
    { kind: 'patch-line', file: 0, index: -1 },
    { kind: 'patch-line', file: 0, index: 2 },
  ])
})

test('a quote keeps to its own occurrence when masking or markdown shifts the text', () => {
  const [stored, drawn] = ['**claude-sonnet-4-5** no no no', '[model] no no no']
  expect(carry('no', 25, stored, drawn)).toBe(11)
  expect(carry('no', 11, drawn, stored)).toBe(25)
  expect(carry('claude', 2, stored, drawn)).toBeUndefined()
})

test('a dragged region lies within the image', async () => {
  const point = fc.record({
    x: fc.double({ min: -2, max: 3, noNaN: true }),
    y: fc.double({ min: -2, max: 3, noNaN: true }),
  })
  await fc.assert(
    fc.property(point, point, (from, to) => {
      const { x, y, width, height } = between(from, to)
      expect(Math.min(x, y)).toBeGreaterThanOrEqual(0)
      expect(Math.min(width, height)).toBeGreaterThan(0)
      expect(Math.max(x + width, y + height)).toBeLessThanOrEqual(1 + 1e-9)
    }),
    { seed: 6 },
  )
})

test('pixels are counted exactly, and one that only one image has differs', () => {
  const white = (width, height) => ({
    width,
    height,
    data: new Uint8ClampedArray(width * height * 4).fill(255),
  })
  const spotted = white(4, 2)
  spotted.data.set([0, 0, 0], 0)
  spotted.data.set([254, 255, 255], 4 * 6)
  expect(comparePixels(white(4, 2), white(4, 2), false)).toMatchObject({ differing: 0, compared: 8 })
  expect(comparePixels(white(4, 2), spotted, false).differing).toBe(2)
  expect(comparePixels(white(4, 2), spotted, true).differing).toBe(1)
  expect(comparePixels(white(3, 5), spotted, false)).toMatchObject({ differing: 2 + 9 + 2, compared: 17 })
})
