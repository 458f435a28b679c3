import type { StepDraft } from '#core/benchmark/traces/part.ts'
import { type Document, recordsWith } from '#core/lib/documents/document.ts'
import type { JsonList } from '#core/lib/documents/json-document.ts'
import { asText, dig, isoTimeOf, listOf, recordOf, textOf } from '#core/lib/documents/loose.ts'
import { parseJson } from '#core/lib/documents/parse-json.ts'
import { amountOf, countOf, flagOf, fractionOf } from '#core/lib/documents/quoted.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import type { Json } from '#shared/model/json.ts'
import type { Ledger } from '#shared/model/ledger.ts'
import { counted, excerpt } from '#shared/text/display.ts'
import { asDataUri, chatStep, countToolCalls, toolCall } from './chat.ts'
import {
  entriesOf,
  type ImportContext,
  type Importer,
  type IncomingTrace,
  idFromText,
  importedLedger,
  namedInFile,
  percent,
  readableIn,
  withVariant,
} from './importer.ts'

type Row = Record<string, unknown>
type Rows = Pick<JsonList, 'items'>

const FAILED_WITH_ERROR = 2

export const promptfoo: Importer = {
  format: 'promptfoo',
  async open(file, context) {
    const output = await outputIn(file)
    if (!output) return null
    const { rows, stats, createdAt } = output
    const variantOf = await survey(rows, stats, context)
    const seen = new Map<string, number>()
    return entriesOf(rows, (record) => {
      const row = recordOf(record)
      if (flagOf(row.success) === null)
        throw new BadInput('The result does not say whether it was a success.')
      // A test has no id, and its index changes when another is put before it.
      const id = idFromText('promptfoo', [
        varsOf(row),
        dig(row.testCase, 'description'),
        dig(row.testCase, 'assert'),
      ])
      const cell = idFromText(id, columnOf(row))
      seen.set(cell, (seen.get(cell) ?? 0) + 1)
      return {
        ...incoming(row, id, variantOf(row), createdAt),
        identity: {
          kind: 'keyed',
          key: [createdAt ?? textOf(row.id), cell, seen.get(cell) ?? 0],
          record: [dig(row.prompt, 'raw'), dig(row.response, 'output')],
        },
      }
    })
  },
}

/** A whole output, or the rows alone, as `--output results.jsonl` writes them. */
async function outputIn(
  file: Document,
): Promise<{ rows: Rows; stats: Row; createdAt: string | null } | null> {
  const lines = await recordsWith(file, (keys) =>
    ['success', 'promptIdx', 'testIdx'].every((key) => keys.includes(key)),
  )
  if (lines) return { rows: lines, stats: {}, createdAt: null }
  if (file.kind !== 'object' || !file.has('results')) return null
  const summary = file.has('stats') ? file : await file.child('results')
  if (!summary?.has('stats') || !summary.has('version') || !summary.has('results')) return null
  return {
    rows: { items: () => summary.items('results') },
    stats: recordOf(await summary.get('stats')),
    createdAt: isoTimeOf(await summary.get('timestamp')),
  }
}

const providerOf = (row: Row): string | null =>
  textOf(dig(row.provider, 'label')) ?? textOf(dig(row.provider, 'id'))
const varsOf = (row: Row): unknown => row.vars ?? dig(row.testCase, 'vars')
const templateOf = (row: Row): string =>
  textOf(dig(row.prompt, 'label')) ?? textOf(dig(row.prompt, 'display')) ?? ''
const columnOf = (row: Row): string =>
  JSON.stringify([providerOf(row), templateOf(row), row.promptIdx ?? null])

/** promptfoo fails an assertion whose grader could not be reached, though nobody judged the answer. */
function isUngraded({ success, gradingResult }: Row): boolean {
  const failed = listOf(dig(gradingResult, 'componentResults')).filter((each) => !flagOf(dig(each, 'pass')))
  return !flagOf(success) && failed.length > 0 && failed.every((each) => dig(each, 'metadata', 'graderError'))
}

/** Older files set `error` for a failed assertion too, but then there is an output that was graded. */
function isError(row: Row): boolean {
  if (isUngraded(row)) return true
  if (countOf(row.failureReason) !== null) return countOf(row.failureReason) === FAILED_WITH_ERROR
  return Boolean(row.error) && !row.gradingResult && (dig(row.response, 'output') ?? null) === null
}

/** Checks the file's own totals, and gives what tells apart the columns of one provider. */
async function survey(
  rows: Rows,
  stats: Row,
  { warn, options }: ImportContext,
): Promise<(row: Row) => string | undefined> {
  const columns = new Map<string, Row>()
  let passed = 0
  let others = 0
  for await (const row of readableIn(rows)) {
    if (!columns.has(columnOf(row))) columns.set(columnOf(row), row)
    if (flagOf(row.success)) passed += 1
    else others += 1
    if (isUngraded(row))
      warn(
        'Some answers failed only because a grader did. promptfoo counts them as failures; here they are errors.',
      )
  }
  const stated = [countOf(stats.successes), (countOf(stats.failures) ?? 0) + (countOf(stats.errors) ?? 0)]
  if (stated[0] !== null && (stated[0] !== passed || stated[1] !== others))
    warn(
      `Its totals say that ${stated[0]} passed and ${stated[1]} did not, but its rows give ${passed} and ${others}. The rows count.`,
    )
  const templates = new Set(columns.values().map(templateOf)).size
  if (templates > 1)
    warn(`It tries ${counted(templates, 'prompt')}. Each is ranked apart, after its provider's name.`)
  const variants = new Map<string, string | undefined>()
  const inOrder = [...columns.values()].sort(
    (a, b) => (countOf(a.promptIdx) ?? 0) - (countOf(b.promptIdx) ?? 0),
  )
  for (const twins of Map.groupBy(inOrder, (row) =>
    JSON.stringify([providerOf(row), templateOf(row)]),
  ).values()) {
    for (const [index, row] of twins.entries()) {
      const names = [
        (templates > 1 || options.fullNames) && promptName(templateOf(row)),
        twins.length > 1 && `set-up ${index + 1}`,
      ]
      variants.set(columnOf(row), names.filter(Boolean).join(', ') || undefined)
    }
  }
  return (row) => variants.get(columnOf(row))
}

/** A prompt without a label is labelled with its own text, which a brief must not print. */
export function promptName(label: string): string {
  return /^[\w .:/-]{1,40}$/.test(label) ? label : `prompt ${idFromText('', label).slice(1, 7)}`
}

function incoming(
  row: Row,
  id: string,
  variant: string | undefined,
  createdAt: string | null,
): Omit<IncomingTrace, 'identity'> {
  const response = recordOf(row.response)
  const provider = providerOf(row)
  const vars = Object.entries(recordOf(varsOf(row))).map(
    ([name, value]) => [name, asDataUri(asText(value))] as const,
  )
  const isImage = (value: string): boolean => /^data:(image\/\w+)?;base64,/.test(value)
  const steps = promptSteps(asText(dig(row.prompt, 'raw')))
  const asked = steps.findLast((step) => step.role === 'user')
  if (asked && !steps.some((step) => step.images?.length))
    asked.images = [...new Set(vars.map(([, value]) => value).filter(isImage))]
  const output = (response.output ?? null) === null ? null : asText(response.output)
  const calls = listOf(response.output)
    .filter((each) => dig(each, 'function'))
    .map(toolCall)
  if (output !== null)
    steps.push(
      calls.length > 0
        ? { role: 'assistant', text: '', toolCalls: calls }
        : { role: 'assistant', text: output },
    )
  const used = (kind: string): number | null => countOf(dig(response.tokenUsage, kind))
  // An answer from promptfoo's cache says nothing of the time and tokens that the model took.
  const isCached = flagOf(response.cached) === true || (Boolean(used('cached')) && !used('prompt'))
  const tokens = (kind: string): number | null => (isCached ? used(kind) || null : used(kind))
  return {
    task: {
      id,
      title: textOf(dig(row.testCase, 'description')) ?? undefined,
      prompt:
        vars.map(([name, value]) => `${name}: ${isImage(value) ? '[an image]' : value}`).join('\n') ||
        undefined,
    },
    variant,
    parts: [
      {
        slot: 'attempt',
        facts: {
          ...namedInFile(provider && withVariant(provider, variant)),
          ...(isError(row) && { status: 'error', statusDetail: textOf(row.error) ?? textOf(response.error) }),
          source: 'promptfoo',
          createdAt,
          latencyMs: isCached ? null : amountOf(row.latencyMs),
          costUsd: amountOf(response.cost) ?? (amountOf(row.cost) || null),
          inputTokens: tokens('prompt'),
          outputTokens: tokens('completion'),
          toolCalls: countToolCalls(steps),
        },
        output,
        steps,
        ledger: isError(row) ? null : ledgerOf(row),
        metadata: {
          prompt: excerpt(templateOf(row), 2000),
          ...(recordOf(row.namedScores) as Record<string, Json>),
        },
      },
    ],
  }
}

function promptSteps(raw: string): StepDraft[] {
  try {
    const messages = raw.trimStart().startsWith('[') ? listOf(parseJson(raw)) : []
    if (messages.length > 0) return messages.map(chatStep)
  } catch (error) {
    if (!(error instanceof BadInput)) throw error
  }
  return [{ role: 'user', text: raw }]
}

function ledgerOf({ success: verdict, score, gradingResult, error }: Row): Ledger {
  const success = flagOf(verdict) === true
  const assertions = listOf(dig(gradingResult, 'componentResults')).map(
    (each) =>
      `${flagOf(dig(each, 'pass')) ? 'Passed' : 'Failed'} ${asText(dig(each, 'assertion', 'type')) || 'an assertion'}: ${asText(dig(each, 'reason'))}`,
  )
  const reasons = assertions.length > 0 ? assertions : [asText(dig(gradingResult, 'reason') ?? error)]
  const evidence = [`promptfoo ${success ? 'passed' : 'failed'} it.`, ...reasons].join('\n').trim()
  return importedLedger('assertions', percent(fractionOf(score) ?? Number(success)), evidence, success)
}
