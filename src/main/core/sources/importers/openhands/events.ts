import type { StepDraft } from '#core/benchmark/traces/part.ts'
import { asText, dig, listOf, recordOf, textOf } from '#core/lib/documents/loose.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import type { Json } from '#shared/model/json.ts'
import { asDataUri, toolCall } from '../chat.ts'

type Fields = Record<string, unknown>

const BOOKKEEPING = new Set<unknown>(['null', 'agent_state_changed', 'change_agent_state', 'recall'])

export function isEvent(keys: string[]): boolean {
  return (
    keys.includes('source') &&
    ['action', 'observation', 'llm_message', 'system_prompt'].some((key) => keys.includes(key))
  )
}

/** Events of 0.x name an action or an observation; the SDK's have a kind. */
export function stepsOf(events: Fields[]): StepDraft[] {
  return events.flatMap((event, index) => {
    if (textOf(event.kind)) return sdkSteps(event)
    if (BOOKKEEPING.has(event.action ?? event.observation)) return []
    if (textOf(event.action)) return [actionStep(event)]
    if (textOf(event.observation)) return [observationStep(event)]
    throw new BadInput(`Event ${index + 1} is neither an action nor an observation.`)
  })
}

function actionStep(event: Fields): StepDraft {
  const { thought, ...args } = event.args ? recordOf(event.args) : event
  if (event.action === 'system' || (event.action === 'message' && !event.tool_call_metadata)) {
    const role = event.action === 'system' ? 'system' : event.source === 'agent' ? 'assistant' : 'user'
    return { role, text: asText(args.content ?? event.message), images: imagesIn(args.image_urls) }
  }
  const call = recordOf(event.tool_call_metadata)
  // The action holds the call as OpenHands understood it. The reply holds what the model wrote.
  const written = listOf(dig(listOf(dig(call.model_response, 'choices'))[0], 'message', 'tool_calls')).find(
    (each) => dig(each, 'id') === call.tool_call_id,
  )
  const understood = {
    id: textOf(call.tool_call_id),
    name: textOf(call.function_name) ?? asText(event.action),
    input: args as Json,
  }
  const text = [event.action !== 'think' && textOf(thought), textOf(args.final_thought)]
    .filter(Boolean)
    .join('\n\n')
  return { role: 'assistant', text, toolCalls: [written ? toolCall(written) : understood] }
}

function observationStep({
  observation,
  content,
  extras,
  tool_call_metadata: call,
  message,
}: Fields): StepDraft {
  const text = asText(content ?? message)
  const exit = dig(extras, 'metadata', 'exit_code') ?? dig(extras, 'exit_code')
  const hasFailed = observation === 'error' || text.startsWith('ERROR:') || dig(extras, 'error') === true
  return {
    role: 'tool',
    text,
    tool: textOf(dig(call, 'function_name')) ?? asText(observation),
    toolCallId: textOf(dig(call, 'tool_call_id')) ?? undefined,
    failure: hasFailed
      ? 'The tool reported an error'
      : typeof exit === 'number' && exit > 0
        ? `Exit code ${exit}`
        : undefined,
    images: imagesIn(
      [dig(extras, 'screenshot'), dig(extras, 'set_of_marks'), dig(extras, 'image_urls')].flat(),
    ),
  }
}

function sdkSteps(event: Fields): StepDraft[] {
  const answering = {
    role: 'tool',
    tool: textOf(event.tool_name) ?? undefined,
    toolCallId: textOf(event.tool_call_id) ?? undefined,
  } as const
  const reasoning =
    textOf(event.reasoning_content ?? dig(event.llm_message, 'reasoning_content')) ?? undefined
  switch (event.kind) {
    case 'SystemPromptEvent':
      return [{ role: 'system', ...contentOf(event.system_prompt) }]
    case 'MessageEvent':
      return [
        {
          role: event.source === 'agent' ? 'assistant' : 'user',
          reasoning,
          ...contentOf(dig(event.llm_message, 'content')),
        },
      ]
    case 'ActionEvent': {
      const call = toolCall({
        id: event.tool_call_id,
        name: event.tool_name,
        arguments: dig(event.tool_call, 'arguments') ?? event.action,
      })
      const text =
        contentOf(event.thought).text ||
        (event.tool_name === 'finish' ? asText(dig(event.action, 'message')) : '')
      return [{ role: 'assistant', text, reasoning, toolCalls: [call] }]
    }
    case 'ObservationEvent': {
      const {
        content,
        output,
        is_error: hasFailed,
        screenshot_data: screenshot,
      } = recordOf(event.observation)
      const { text, images = [] } = contentOf(content ?? output)
      return [
        {
          ...answering,
          text,
          failure: hasFailed ? 'The tool reported an error' : undefined,
          images: [...images, ...imagesIn([screenshot])],
        },
      ]
    }
    case 'AgentErrorEvent':
    case 'UserRejectObservation':
      return [
        {
          ...answering,
          text: asText(event.error ?? event.rejection_reason),
          failure: 'The call was not carried out',
        },
      ]
    case 'ConversationErrorEvent':
      return [{ role: 'system', text: `The conversation stopped. ${faultOf(event)}` }]
    case 'Condensation':
      return [{ role: 'system', text: `The history was condensed. ${asText(event.summary)}`.trim() }]
    default:
      return []
  }
}

export function faultOf({ code, detail }: Fields): string {
  return [textOf(code), textOf(detail)].filter(Boolean).join(': ')
}

function contentOf(content: unknown): Pick<StepDraft, 'text' | 'images'> {
  const parts = [content]
    .flat()
    .map((part): Fields => (typeof part === 'string' ? { text: part } : recordOf(part)))
  return {
    text: parts.flatMap((part) => textOf(part.text) ?? []).join('\n'),
    images: parts.flatMap((part) => imagesIn(part.image_urls)),
  }
}

function imagesIn(sources: unknown): string[] {
  return listOf(sources)
    .flatMap((source) => textOf(source) ?? [])
    .map(asDataUri)
}
