import type { ChatRequest, Message, Tool } from 'ollama'
import { countOf, dig, listOf, recordOf, textOf } from '#core/lib/documents/loose.ts'
import type { Adapter, Fields, ProviderType, Reading } from '../adapter.ts'
import { argumentObject, type Turn } from '../conversation.ts'
import { functionTools, OPENAI_CONVENTIONS } from '../openai-conventions.ts'
import { type Finishes, finishOf, joinedText, namesIn, toolCallOf } from '../reply-fields.ts'

// The server takes these two, which its SDK doesn't list.
type Body = Partial<ChatRequest> & { truncate?: boolean; shift?: boolean }

const FINISHES: Finishes = { stop: 'stop', length: 'length' }

/** The native API, because only there can Ollama be told not to shorten a long prompt. */
export const ollama: Adapter = {
  name: 'ollama',
  root: (path) => `${path.replace(/\/(api|v1)$/, '')}/api`,
  path: () => '/chat',
  headers: OPENAI_CONVENTIONS.headers,
  settings: ({ model, temperature, seed, stream }): Body => ({
    model,
    stream,
    truncate: false,
    shift: false,
    options: { temperature, seed },
  }),
  effort: (level): Body => ({
    think:
      level !== 'none' &&
      (level === 'minimal' ? 'low' : level === 'xhigh' || level === 'max' ? 'high' : level),
  }),
  cap: (tokens): Body => ({ options: { num_predict: tokens } }),
  content: (turns, request): Body => ({
    messages: turns.map(message),
    tools: functionTools(request) as Tool[] | undefined,
    format: request.jsonSchema?.schema,
  }),
  read,
  modelsPath: '/tags',
  models: (document) => namesIn(document.models, 'name'),
}

function message(turn: Turn): Message & { tool_call_id?: string } {
  const plain = { role: turn.role, content: turn.text, ...(turn.role === 'assistant' && turn.echo?.[0]) }
  if (turn.role === 'tool') return { ...plain, tool_name: turn.name, tool_call_id: turn.callId }
  if (turn.role === 'user' && turn.images.length > 0)
    return { ...plain, images: turn.images.map(({ base64 }) => base64) }
  if (turn.role === 'assistant' && turn.calls.length > 0) {
    const calls = turn.calls.map(({ id, name, input }) => ({
      id,
      function: { name, arguments: argumentObject(input) },
    }))
    return { ...plain, tool_calls: calls }
  }
  return plain
}

function read(documents: Fields[]): Reading {
  const last = documents.find((document) => document.done === true)
  if (!last) return { kind: 'unfinished' }
  const messages = documents.map((document) => recordOf(document.message))
  const toolCalls = messages
    .flatMap((part) => listOf(part.tool_calls))
    .map((call) =>
      toolCallOf(dig(call, 'id'), dig(call, 'function', 'name'), dig(call, 'function', 'arguments')),
    )
  const rawFinish = textOf(last.done_reason)
  const thinking = joinedText(messages, 'thinking')
  return {
    kind: 'reply',
    reply: {
      text: joinedText(messages, 'content'),
      reasoning: thinking || null,
      echo: thinking ? [{ thinking }] : undefined,
      toolCalls,
      finish: finishOf(FINISHES, rawFinish, toolCalls),
      rawFinish,
      model: textOf(last.model),
      responseId: null,
      inputTokens: countOf(last.prompt_eval_count),
      cachedTokens: null,
      outputTokens: countOf(last.eval_count),
      costUsd: null,
    },
  }
}

export const ollamaProvider: ProviderType = {
  name: 'ollama',
  label: 'Ollama',
  defaultBaseUrl: 'http://127.0.0.1:11434',
  retention:
    'Ollama has no retention setting that Holdfast could send. A local model keeps prompts on its machine, but a cloud model passes them on, unless Ollama runs with OLLAMA_NO_CLOUD=1.',
  adapters: { chat: ollama },
}
