import { companions } from './companions.ts'
import { BadInput } from './files/bad-input.ts'
import type { Document } from './files/document.ts'
import type { Entry, ImportContext, Importer } from './importer.ts'
import { inspectEval, inspectJson } from './inspect/log.ts'
import { miniSweAgent } from './swe/mini-swe-agent.ts'
import { swebenchPredictions } from './swe/predictions.ts'
import { swebenchReport } from './swe/report.ts'
import { swebenchResults } from './swe/results.ts'
import { sweAgent } from './swe/swe-agent.ts'
import { resultsTable } from './table/results-table.ts'

/** Tried in order; the first that recognises a file reads it. */
const IMPORTERS: Importer[] = [
  inspectEval,
  inspectJson,
  resultsTable,
  sweAgent,
  miniSweAgent,
  swebenchPredictions,
  companions,
  swebenchReport,
  swebenchResults,
]

export interface Detected {
  format: string
  entries: AsyncIterable<Entry> | Iterable<Entry>
}

export async function detect(document: Document, context: ImportContext): Promise<Detected> {
  for (const { format, open } of IMPORTERS) {
    const entries = await open(document, context)
    if (entries) return { format, entries }
  }
  if (document.kind === 'zip') {
    throw new BadInput(
      document.has('xl/workbook.xml')
        ? 'It is an Excel workbook. Save the sheet as CSV, and import that.'
        : 'It is a zip archive, but not an Inspect .eval log. Unpack it, and import the folder.',
    )
  }
  throw new BadInput(
    'Its format is not recognised. Holdfast reads Inspect logs, SWE-agent and mini-swe-agent trajectories, ' +
      'SWE-bench predictions, reports and results, and tables with the columns "task" and "model".',
  )
}
