import { openDocument } from '#core/lib/documents/document.ts'
import type { ByteSource } from '#core/lib/documents/source.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import { isRecord } from '#shared/model/json.ts'
import { browserUse, webVoyager } from './browser-agents.ts'
import { claudeCode } from './coding-agents/claude-code.ts'
import { codex } from './coding-agents/codex.ts'
import { companions } from './companions.ts'
import type { ImportPath } from './file-set.ts'
import { atif } from './harbor/atif.ts'
import { harbor } from './harbor/trial.ts'
import { handedInPatch } from './holdfast/patches.ts'
import type { Detected, ImportContext, Importer } from './importer.ts'
import { inspectEval, inspectJson } from './inspect/log.ts'
import { lmEval } from './lm-eval.ts'
import { openAiChat, tauBench } from './openai-chat.ts'
import { openHands } from './openhands/runs.ts'
import { langfuse } from './otel/langfuse.ts'
import { otel } from './otel/traces.ts'
import { promptfoo } from './promptfoo.ts'
import { promptfooCsv } from './promptfoo-csv.ts'
import { miniSweAgent } from './swe/mini-swe-agent.ts'
import { swebenchPredictions } from './swe/predictions.ts'
import { swebenchReport } from './swe/report.ts'
import { swebenchResults } from './swe/results.ts'
import { sweAgent } from './swe/swe-agent.ts'
import { resultsTableImporter } from './table/results-table.ts'
import { tau2 } from './tau2.ts'

/** Tried in order; the first that recognises a file reads it. */
const IMPORTERS: Importer[] = [
  inspectEval,
  inspectJson,
  promptfoo,
  promptfooCsv,
  resultsTableImporter,
  harbor,
  atif,
  openHands,
  lmEval,
  otel,
  langfuse,
  claudeCode,
  codex,
  tauBench,
  tau2,
  webVoyager,
  browserUse,
  sweAgent,
  miniSweAgent,
  swebenchPredictions,
  openAiChat,
  companions,
  swebenchReport,
  swebenchResults,
]

export async function detect(bytes: ByteSource, context: ImportContext): Promise<Detected> {
  const patch = handedInPatch(context)
  if (patch) return patch
  const document = await openDocument(context.path, bytes)
  for (const { format, open } of IMPORTERS) {
    const entries = await open(document, context)
    if (entries) return { format, entries }
  }
  const [record] = document.kind === 'list' ? document.sample : []
  const message = 'Its format is not recognised. The manual lists the harnesses that Holdfast reads.'
  if (!isRecord(record)) throw new BadInput(message)
  context.columns(Object.keys(record))
  throw new BadInput({
    message: `${message} If its records are results, each needs the fields "task" and "model".`,
    remedy: { code: 'name-result-columns' },
  })
}

export async function isReadWithAnother(place: ImportPath): Promise<boolean> {
  for (const { claims } of IMPORTERS) if (await claims?.(place)) return true
  return false
}

export const ROW_FORMATS: string[] = IMPORTERS.filter(({ hasRows }) => hasRows).map(({ format }) => format)
