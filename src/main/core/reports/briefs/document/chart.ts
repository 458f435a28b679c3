import { type PlotOptions, plot } from '@observablehq/plot'
import { parseHTML } from 'linkedom'
import type { Block } from './blocks.ts'

/** Nothing, where there is nothing to draw. */
export function chart(name: 'scores' | 'cost', caption: string, options: PlotOptions | null): Block[] {
  if (!options) return []
  const svg = plot({ ...options, document: parseHTML('<!doctype html><html></html>').document })
  // A label on each group of shapes only makes a screen reader list them.
  for (const group of svg.querySelectorAll('[aria-label]')) group.removeAttribute('aria-label')
  svg.querySelector('style')?.remove()
  const attributes = {
    xmlns: 'http://www.w3.org/2000/svg',
    role: 'img',
    'aria-label': caption,
    'font-size': '12',
    'font-family': 'Inter Variable, Inter, system-ui, sans-serif',
    // The Markdown's copy needs a ground of its own, to be read in a dark viewer.
    style: 'background: var(--paper, #fff)',
  }
  for (const [attribute, value] of Object.entries(attributes)) svg.setAttribute(attribute, value)
  return [{ kind: 'chart', name, caption, svg: svg.outerHTML }]
}
