import { type PartDraft, statedFacts } from '#core/benchmark/traces/part.ts'
import { recordsWith } from '#core/lib/documents/document.ts'
import { asList } from '#core/lib/documents/json-document.ts'
import {
  dig,
  idOf,
  isoTimeOf,
  listOf,
  millisecondsBetween,
  recordOf,
  sumKnown,
  textOf,
} from '#core/lib/documents/loose.ts'
import { countOf, flagOf } from '#core/lib/documents/quoted.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import type { TraceFacts } from '#shared/model/trace.ts'
import { countToolCalls, firstPrompt, lastAnswer } from '../chat.ts'
import type { ImportPath } from '../file-set.ts'
import {
  entriesOf,
  type Importer,
  type IncomingTrace,
  idFromText,
  importedLedger,
  namedInFile,
  paidOf,
} from '../importer.ts'
import { faultOf, isEvent, stepsOf } from './events.ts'

type Fields = Record<string, unknown>
type Spending = Pick<TraceFacts, 'inputTokens' | 'outputTokens' | 'costUsd'>

const SAVED_EVENT = /^event-(\d+)-.*\.json$/

export const openHands: Importer = {
  format: 'openhands',
  claims: (place) => SAVED_EVENT.test(place.name) && place.near('../base_state.json').exists,
  async open(document, { place }) {
    if (document.kind === 'object' && place.name === 'base_state.json' && document.has('agent'))
      return entriesOf(await asList(document), (state) => savedConversation(recordOf(state), place))
    const outputs = await recordsWith(
      document,
      (keys) => keys.includes('history') && (keys.includes('test_result') || keys.includes('git_patch')),
    )
    if (outputs) return entriesOf(outputs, (output) => evaluated(recordOf(output)))
    const events = document.kind === 'list' && (await recordsWith(document, isEvent))
    if (!events) return null
    const read = async (): Promise<IncomingTrace> =>
      alone(await Array.fromAsync(events.items(), (item) => item.read()), {})
    return [{ where: 'whole file', read }]
  },
}

async function savedConversation(state: Fields, place: ImportPath): Promise<IncomingTrace> {
  const order = ({ name }: ImportPath): number => Number(SAVED_EVENT.exec(name)?.[1])
  const files = place
    .list('events')
    .filter(({ name }) => SAVED_EVENT.test(name))
    .sort((a, b) => order(a) - order(b))
  if (files.length === 0)
    throw new BadInput(
      'Its folder "events" is not among the imported files. Import the folder that holds both.',
    )
  const spending = Object.values(
    recordOf(dig(state.stats, 'usage_to_metrics') ?? dig(state.stats, 'service_to_metrics')),
  ).map(spentBy)
  const total = (fact: keyof Spending): number | null => sumKnown(spending.map((each) => each[fact]))
  const status = textOf(state.execution_status ?? state.agent_status)
  const events = await Array.fromAsync(files, async (file) => recordOf(await file.json()))
  // The SDK's status is "error" for spent iterations too. Only its last fault tells them apart.
  const fault = status === 'error' && events.findLast(({ kind }) => kind === 'ConversationErrorEvent')
  const ending = status === 'error' || status === 'stuck' ? `The conversation ended as ${status}` : null
  return alone(events, {
    ...namedInFile(textOf(dig(state.agent, 'llm', 'model'))),
    ...endingOf(fault ? faultOf(fault) : ending),
    inputTokens: total('inputTokens'),
    outputTokens: total('outputTokens'),
    costUsd: total('costUsd'),
  })
}

function alone(events: unknown[], stated: Partial<TraceFacts>): IncomingTrace {
  const attempt = attemptOf(events, stated)
  const prompt = firstPrompt(attempt.steps ?? [])
  return {
    task: { id: idFromText('openhands', prompt), prompt },
    identity: { kind: 'keyed', key: [attempt.facts.createdAt ?? null], record: events },
    parts: [attempt],
  }
}

/** A line of an evaluation's or the issue resolver's output. SWE-bench's verdicts in the same run folder join it. */
function evaluated(output: Fields): IncomingTrace {
  const issue = recordOf(output.issue)
  const id =
    idOf(output.instance_id) ??
    (idOf(issue.number) && `${textOf(issue.owner)}/${textOf(issue.repo)}#${issue.number}`)
  if (!id) throw new BadInput('It has no instance_id.')
  const attempt = attemptOf(listOf(output.history), {
    ...namedInFile(
      textOf(dig(output.metadata, 'llm_config', 'model') ?? dig(output.metadata, 'llm', 'model')),
    ),
    ...endingOf(textOf(output.error)),
    ...spentBy(output.metrics),
  })
  const resolved = flagOf(dig(output.report, 'resolved') ?? dig(output.test_result, 'report', 'resolved'))
  const [verdict, evidence] =
    typeof resolved === 'boolean'
      ? [resolved, 'The report says']
      : [flagOf(output.success), 'The resolver itself judged']
  return {
    task: { id, prompt: textOf(output.instruction) ?? textOf(issue.body) ?? undefined },
    identity: {
      kind: 'run',
      record: [output.history, dig(output.test_result, 'git_patch') ?? output.git_patch, output.metadata],
    },
    parts: [
      {
        ...attempt,
        patch: textOf(dig(output.test_result, 'git_patch') ?? output.git_patch),
        ledger:
          typeof verdict === 'boolean'
            ? importedLedger(
                'resolved',
                Number(verdict) * 100,
                `${evidence}: ${verdict ? 'resolved' : 'not resolved'}.`,
                verdict,
              )
            : null,
      },
    ],
  }
}

function spentBy(metrics: unknown): Spending {
  const each = listOf(dig(metrics, 'token_usages'))
  return {
    ...tokensOf(each.length > 0 ? each : [dig(metrics, 'accumulated_token_usage')]),
    costUsd: paidOf(dig(metrics, 'accumulated_cost')),
  }
}

function tokensOf(usages: unknown[]): Omit<Spending, 'costUsd'> {
  const sum = (name: string): number | null => sumKnown(usages.map((usage) => countOf(dig(usage, name))))
  return { inputTokens: sum('prompt_tokens'), outputTokens: sum('completion_tokens') }
}

function endingOf(error: string | null): Partial<TraceFacts> {
  if (error === null) return {}
  return {
    status: /max(imum)? ?(iteration|budget)|stuck|context ?window/i.test(error) ? 'failed' : 'error',
    statusDetail: error,
  }
}

/** What is `stated` about the whole run outranks what its events add up to. */
function attemptOf(history: unknown[], stated: Partial<TraceFacts>): PartDraft {
  const events = history.flat().map(recordOf)
  const steps = stepsOf(events)
  // A reply is repeated on each of its calls, and on their results.
  const repeated = events.map((event) => recordOf(dig(event.tool_call_metadata, 'model_response')))
  const replies = [...new Map(repeated.map((reply) => [reply.id, reply])).values()]
  return {
    slot: 'attempt',
    facts: {
      ...namedInFile(replies.map((reply) => textOf(reply.model)).find(Boolean) ?? null),
      ...tokensOf(replies.map((reply) => reply.usage)),
      source: 'OpenHands',
      createdAt: isoTimeOf(events[0]?.timestamp),
      latencyMs: millisecondsBetween(events[0]?.timestamp, events.at(-1)?.timestamp),
      toolCalls: events.filter(
        (event) => event.kind === 'ActionEvent' || (event.action && event.tool_call_metadata),
      ).length,
      actions: countToolCalls(steps),
      // A running total also counts the replies that called no tool.
      ...statedFacts(spentBy(events.findLast((event) => event.llm_metrics)?.llm_metrics)),
      ...statedFacts(stated),
    },
    output: lastAnswer(steps),
    steps,
  }
}
