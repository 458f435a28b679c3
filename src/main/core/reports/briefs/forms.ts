import { chartFile, drawChart } from './charts.ts'
import type { BriefDocument } from './document/blocks.ts'
import { HTML_FILE } from './manifest.ts'
import { renderHtml } from './render-html.ts'

/** The files beside `brief.md` that follow from the document alone, by name. */
export function formsOf(document: BriefDocument): Map<string, string> {
  const charts = document.blocks.flatMap((block) => (block.kind === 'chart' ? [block.chart] : []))
  return new Map([
    [HTML_FILE, renderHtml(document)],
    ...charts.map((chart) => [chartFile(chart), `${drawChart(chart).markup}\n`] as const),
  ])
}
