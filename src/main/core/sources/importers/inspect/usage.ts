import { amountOf, countOf, dig, listOf, recordOf, sumKnown, textOf } from '#core/lib/documents/loose.ts'
import type { TraceFacts } from '#shared/model/trace.ts'

type Usage = Pick<TraceFacts, 'inputTokens' | 'outputTokens' | 'costUsd'>

const VERSIONS = new Intl.Collator('en', { numeric: true })

interface Call {
  model: string | null
  byGrader: boolean
  usage: unknown
}

/** The tokens and cost of the model under test. Inspect's own totals include the grader's. */
export function usageOf(
  sample: Record<string, unknown>,
  model: string | null,
  inspectVersion: string | null,
): Usage {
  const calls = modelCalls(listOf(sample.events))
  const totals = recordOf(sample.model_usage)
  const shares = Object.entries(totals).flatMap(([name, total]): Usage[] => {
    const own = calls.filter((call) => call.model === name)
    const grading = own.filter((call) => call.byGrader)
    const solving = own.filter((call) => !call.byGrader)
    const onlyGraded =
      name !== model && solving.length === 0 && (grading.length > 0 || Object.hasOwn(totals, model ?? ''))
    if (onlyGraded) return []
    const read = (usage: unknown): Usage => readUsage(usage, name, inspectVersion)
    const all = read(total)
    const grader = add(grading.map((call) => read(call.usage)))
    const solver = add(solving.map((call) => read(call.usage)))
    // Some writers of this format log the grader's calls as events but leave them out of the total.
    const includesGrader =
      (all.outputTokens ?? 0) >= (grader.outputTokens ?? 0) + (solver.outputTokens ?? 0) &&
      (all.inputTokens ?? 0) >= (grader.inputTokens ?? 0) + (solver.inputTokens ?? 0)
    return [grading.length > 0 && includesGrader ? subtract(all, grader) : all]
  })
  return add(shares)
}

function modelCalls(events: unknown[]): Call[] {
  const scorerSpans = new Set<unknown>()
  let openScorerSteps = 0
  const calls: Call[] = []
  for (const event of events.map(recordOf)) {
    const isScorer = event.type === 'scorer' || event.type === 'scorers'
    if (event.event === 'span_begin' && (isScorer || scorerSpans.has(event.parent_id)))
      scorerSpans.add(event.id ?? '')
    if (event.event === 'step' && isScorer) openScorerSteps += event.action === 'begin' ? 1 : -1
    // A reply from Inspect's cache was not paid for, and is not in the totals.
    if (event.event === 'model' && event.cache !== 'read') {
      const byGrader = openScorerSteps > 0 || scorerSpans.has(event.span_id) || event.role === 'grader'
      calls.push({ model: textOf(event.model), byGrader, usage: dig(event, 'output', 'usage') })
    }
  }
  return calls
}

function readUsage(usage: unknown, model: string, inspectVersion: string | null): Usage {
  const fields = recordOf(usage)
  const input = countOf(fields.input_tokens)
  const output = countOf(fields.output_tokens)
  const cached =
    (countOf(fields.input_tokens_cache_read ?? fields.cache_read_input_tokens) ?? 0) +
    (countOf(fields.input_tokens_cache_write ?? fields.cache_creation_input_tokens) ?? 0)
  const reasoning = countOf(fields.reasoning_tokens) ?? 0
  // From 0.3.184 cached input is always counted apart. Before, it depended on the provider.
  const cachedApart =
    VERSIONS.compare(inspectVersion ?? '', '0.3.184') >= 0 ||
    /anthropic|claude/.test(model) ||
    [0, reasoning].some((more) => fields.total_tokens === (input ?? 0) + (output ?? 0) + cached + more)
  const inputTokens = input === null ? null : input + (cachedApart ? cached : 0)
  // Some providers count reasoning outside the output, which only the total shows.
  const beyond = (countOf(fields.total_tokens) ?? 0) - (inputTokens ?? 0) - (output ?? 0)
  const reasoningApart = beyond >= reasoning || reasoning > (output ?? 0)
  return {
    inputTokens,
    outputTokens: output === null ? null : output + (reasoningApart ? reasoning : 0),
    costUsd: amountOf(fields.total_cost),
  }
}

function add(usages: Usage[]): Usage {
  const costs = usages.map((usage) => usage.costUsd)
  return {
    inputTokens: sumKnown(usages.map((usage) => usage.inputTokens)),
    outputTokens: sumKnown(usages.map((usage) => usage.outputTokens)),
    costUsd: costs.includes(null) ? null : sumKnown(costs),
  }
}

function subtract(all: Usage, grader: Usage): Usage {
  const less = (total: number | null, part: number | null): number | null =>
    total === null || part === null ? null : Math.max(0, total - part)
  return {
    inputTokens: less(all.inputTokens, grader.inputTokens ?? 0),
    outputTokens: less(all.outputTokens, grader.outputTokens ?? 0),
    costUsd: less(all.costUsd, grader.costUsd),
  }
}
