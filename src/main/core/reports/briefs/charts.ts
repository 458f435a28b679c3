import { type Html, html } from '#core/lib/markup/html.ts'
import { excerpt, showCost, showInterval, showScore } from '#shared/text/display.ts'
import type { Chart } from './document/blocks.ts'

// Drawn by hand, because the core has no DOM to measure text in.
const WIDTH = 760
const SCORE_TICKS = [0, 20, 40, 60, 80, 100]
const MARK = 'var(--mark, #2f5bd8)'
const LINE = 'var(--line, #d9dde4)'
const FAINT = 'var(--faint, #5a6272)'

export function chartFile({ name }: Chart): string {
  return `${name}.svg`
}

export function drawChart(chart: Chart): Html {
  const [height, shapes] = chart.name === 'scores' ? scores(chart) : costAgainstScore(chart)
  return html`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" role="img" aria-label="${chart.title}" font-family="Inter, system-ui, sans-serif" font-size="12" fill="currentColor"><rect width="${WIDTH}" height="${height}" style="fill: var(--paper, #fff)"/>${shapes}</svg>`
}

function scores({ marks, thresholds }: Chart & { name: 'scores' }): [number, Html[]] {
  const bottom = marks.length * 22 + 4
  const x = (score: number): number => 240 + score * 3.7
  return [
    bottom + 20,
    [
      ...SCORE_TICKS.flatMap((tick) => [
        line(x(tick), 0, x(tick), bottom, LINE),
        label(x(tick), bottom + 14, String(tick), 'middle', FAINT),
      ]),
      ...thresholds.map((each) => line(x(each), 0, x(each), bottom, `${FAINT}; stroke-dasharray: 3 3`)),
      ...marks.flatMap(({ label: name, score, interval, bounds }, row) => {
        const y = 13 + row * 22
        return [
          label(228, y + 4, shortened(name), 'end'),
          line(x(interval[0]), y, x(interval[1]), y, `${MARK}; stroke-width: 2`),
          ...(bounds
            ? [
                line(
                  x(bounds[0]),
                  y + 7,
                  x(bounds[1]),
                  y + 7,
                  `${FAINT}; stroke-width: 2; stroke-dasharray: 2 2`,
                ),
              ]
            : []),
          dot(x(score), y, 4.5),
          label(WIDTH, y + 4, `${showScore(score)} (${showInterval(interval)})`, 'end'),
        ]
      }),
    ],
  ]
}

/** Points are numbered and named beside the plot, where close ones can't cover each other's names. */
function costAgainstScore({ marks }: Chart & { name: 'cost' }): [number, Html[]] {
  const step = roundStep(Math.max(...marks.map((mark) => mark.costUsd)) / 4)
  const x = (cost: number): number => 44 + (cost / (step * 4)) * 400
  const y = (score: number): number => 212 - score * 2
  return [
    Math.max(236, marks.length * 20 + 12),
    [
      ...SCORE_TICKS.flatMap((tick) => [
        line(x(0), y(tick), x(step * 4), y(tick), LINE),
        label(30, y(tick) + 4, String(tick), 'end', FAINT),
      ]),
      ...[0, 1, 2, 3, 4].map((tick) => label(x(tick * step), 232, showCost(tick * step), 'middle', FAINT)),
      ...marks.map(({ costUsd, interval }) =>
        line(x(costUsd), y(interval[0]), x(costUsd), y(interval[1]), MARK),
      ),
      ...marks.flatMap(({ label: name, score, costUsd }, row) => [
        dot(x(costUsd), y(score), 8),
        label(x(costUsd), y(score) + 4, String(row + 1), 'middle', 'var(--paper, #fff)'),
        label(490, 16 + row * 20, String(row + 1), 'end', FAINT),
        label(500, 16 + row * 20, shortened(name), 'start'),
      ]),
    ],
  ]
}

function roundStep(least: number): number {
  let power = 0.0001
  while (power * 10 < least) power *= 10
  return ([1, 2, 3, 4, 5, 6, 8].find((each) => each * power >= least) ?? 10) * power
}

/** The end of a long name is what tells it from its neighbours. */
function shortened(name: string): string {
  const letters = [...excerpt(name.replace(/[\p{Cc}\p{Cf}\p{Cs}\ufffe\uffff]/gu, ' '), 500)]
  return letters.length > 34 ? `…${letters.slice(-33).join('')}` : letters.join('')
}

const at = (value: number): string => value.toFixed(1)

function line(x1: number, y1: number, x2: number, y2: number, stroke: string): Html {
  return html`<path d="M${at(x1)} ${at(y1)}L${at(x2)} ${at(y2)}" style="stroke: ${stroke}"/>`
}

function dot(x: number, y: number, radius: number): Html {
  return html`<circle cx="${at(x)}" cy="${at(y)}" r="${radius}" style="fill: ${MARK}"/>`
}

function label(x: number, y: number, text: string, anchor: string, fill = 'currentColor'): Html {
  return html`\n<text x="${at(x)}" y="${at(y)}" text-anchor="${anchor}" style="fill: ${fill}">${text}</text>`
}
