import { plot } from '@observablehq/plot'
import { type ReactNode, useLayoutEffect, useRef } from 'react'
import { costChart } from '#shared/charts/standings.ts'
import type { Standing } from '#shared/model/leaderboard.ts'
import { Card } from '../../ui/card.tsx'

export function CostChart({ models }: { models: Standing[] }): ReactNode {
  const host = useRef<HTMLDivElement>(null)
  useLayoutEffect(() => {
    const options = costChart(models)
    if (!options) return
    const svg = plot({ ...options, style: 'font: 12px var(--font); background: none' })
    for (const group of svg.querySelectorAll('[aria-label]')) group.removeAttribute('aria-label')
    host.current?.replaceChildren(svg)
  }, [models])
  return (
    <Card
      title="Cost against score"
      hint="The upper left is better. Each bar is the 95% interval of the score."
    >
      <div
        ref={host}
        className="cost-chart"
        role="img"
        aria-label="Each model's cost and score, as in the leaderboard"
      />
    </Card>
  )
}
