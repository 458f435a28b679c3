import { axisY, dot, gridY, type PlotOptions, ruleX, ruleY, text } from '@observablehq/plot'
import type { Thresholds } from '../model/controls.ts'
import type { Interval, Standing } from '../model/leaderboard.ts'
import { excerpt, settled, showScore } from '../text/display.ts'

// The charts of the brief and of the Suite screen. Each host draws them in a document of its own.

const WIDTH = 760
const MARK = 'var(--mark, #2f5bd8)'
const FAINT = 'var(--faint, #5a6272)'
const PAPER = 'var(--paper, #fff)'

interface Point {
  row: number
  name: string
  score: number
  low: number
  high: number
  cost: number | null
  /** Where missing results could put the score, if any are. */
  bounds: Interval | null
}

function pointsOf(models: Standing[]): Point[] {
  return models
    .flatMap(({ model, score, interval, missing, bounds, meanCostUsd: cost }) =>
      score === null || !interval
        ? []
        : {
            name: shortened(model),
            score,
            low: interval[0],
            high: interval[1],
            cost,
            bounds: missing > 0 ? bounds : null,
          },
    )
    .map((point, row) => ({ ...point, row }))
}

/** The end of a long name is what tells it from its neighbours. */
function shortened(name: string): string {
  const letters = [...excerpt(name.toWellFormed().replace(/[\p{Cc}\p{Cf}\ufffe\uffff]/gu, ' '), 500)]
  return letters.length > 36 ? `…${letters.slice(-35).join('')}` : letters.join('')
}

export function scoreChart(
  models: Standing[],
  { pilotAt, recommendAt }: Pick<Thresholds, 'pilotAt' | 'recommendAt'>,
  unit: '%' | '',
): PlotOptions | null {
  const points = pointsOf(models)
  if (points.length === 0) return null
  const bars = [
    { at: pilotAt, label: 'Worth a pilot' },
    { at: recommendAt, label: 'Recommended' },
  ].slice(recommendAt - pilotAt < 15 ? 1 : 0)
  return {
    width: WIDTH,
    height: points.length * 26 + 46,
    marginTop: 22,
    marginBottom: 24,
    marginLeft: 20 + 7 * Math.max(...points.map(({ name }) => name.length)),
    marginRight: 62,
    x: {
      domain: [0, 100],
      label: null,
      grid: true,
      ticks: 5,
      tickSize: 0,
      tickFormat: (tick) => `${tick}${unit}`,
    },
    y: { type: 'band', domain: points.map(({ row }) => row), label: null },
    marks: [
      axisY({ tickSize: 0, tickFormat: (row: number) => points[row]?.name }),
      ruleX([pilotAt, recommendAt], { stroke: FAINT, strokeDasharray: '3 3' }),
      text(bars, { x: 'at', text: 'label', frameAnchor: 'top', dy: -16, fill: FAINT, fontSize: 11 }),
      ruleY(points, { y: 'row', x1: 'low', x2: 'high', stroke: MARK, strokeOpacity: 0.3, strokeWidth: 10 }),
      ruleY(
        points.filter(({ bounds }) => bounds),
        {
          y: 'row',
          x1: ({ bounds }) => bounds[0],
          x2: ({ bounds }) => bounds[1],
          dy: 9,
          stroke: FAINT,
          strokeWidth: 1.5,
          strokeDasharray: '1.5 2',
        },
      ),
      dot(points, { y: 'row', x: 'score', r: 5, fill: MARK }),
      text(points, {
        y: 'row',
        text: ({ score }) => `${showScore(score)}${unit}`,
        frameAnchor: 'right',
        dx: 61,
        fontWeight: 600,
      }),
    ],
  }
}

/** Points are numbered and named beside the plot, where close ones can't cover each other's names. */
export function costChart(models: Standing[]): PlotOptions | null {
  const points = pointsOf(models.filter(({ meanCostUsd }) => meanCostUsd !== null))
  if (points.length < 2) return null
  const legend = 36 + 7 * Math.max(...points.map(({ name }) => name.length + 3))
  return {
    width: WIDTH,
    height: Math.max(230, points.length * 20 + 60),
    marginTop: 26,
    marginBottom: 40,
    marginRight: legend,
    x: {
      domain: [0, 1.1 * Math.max(0.0001, ...points.map(({ cost }) => Number(cost)))],
      label: 'Cost of one attempt',
      labelAnchor: 'center',
      labelArrow: false,
      ticks: 5,
      tickFormat: (tick: number) =>
        `$${tick.toFixed(Math.max(2, String(settled(tick)).split('.')[1]?.length ?? 0))}`,
    },
    y: { domain: [0, 100], label: 'Score', labelArrow: false, ticks: 5, tickSize: 0 },
    marks: [
      gridY({ ticks: 5 }),
      ruleX(points, { x: 'cost', y1: 'low', y2: 'high', stroke: MARK, strokeOpacity: 0.3, strokeWidth: 6 }),
      ...points.flatMap((point) => [
        dot([point], { x: 'cost', y: 'score', r: 9, fill: MARK, stroke: PAPER }),
        text([point], {
          x: 'cost',
          y: 'score',
          text: () => String(point.row + 1),
          fill: PAPER,
          fontWeight: 600,
        }),
        text([`${point.row + 1}. ${point.name}`], {
          frameAnchor: 'top-right',
          textAnchor: 'start',
          dx: 28,
          dy: point.row * 20,
        }),
      ]),
    ],
  }
}
