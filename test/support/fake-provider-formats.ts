export type Format = 'chat' | 'responses' | 'anthropic' | 'gemini' | 'ollama'

export interface Said {
  model: string
  text: string
  reasoning?: string
  toolCalls: { id: string; name: string; input: unknown }[]
  finish: 'stop' | 'tool-calls' | 'length' | 'refusal'
  hasUsage: boolean
}

/** What every reply reports, each format in its own way. Input includes cached, and output includes reasoning. */
export const FAKE_USAGE = { input: 12, cached: 4, output: 7, reasoning: 2 }
const { input, cached, output, reasoning: thought } = FAKE_USAGE

const pieces = (text = '') => text.match(/.{1,5}/gsu) ?? []

/** Stands for the opaque token that a provider wants back with its reasoning. */
export const signatureOf = (reasoning: string) => Buffer.from(`signed ${reasoning}`).toString('base64')

function chat({ model, text, reasoning, toolCalls, finish, hasUsage }: Said) {
  const head = { id: 'reply-1', model }
  const finish_reason = { stop: 'stop', 'tool-calls': 'tool_calls', length: 'length', refusal: 'stop' }[
    finish
  ]
  const field = finish === 'refusal' ? 'refusal' : 'content'
  const counts = {
    prompt_tokens: input,
    completion_tokens: output,
    prompt_tokens_details: { cached_tokens: cached },
  }
  const usage = hasUsage ? counts : undefined
  const calls = toolCalls.map(({ id, name, input }) => ({
    id,
    type: 'function',
    function: { name, arguments: JSON.stringify(input) },
  }))
  const message = {
    role: 'assistant',
    content: null,
    [field]: text,
    reasoning_content: reasoning,
    tool_calls: calls.length ? calls : undefined,
  }
  const deltas = [
    { role: 'assistant' },
    ...pieces(reasoning).map((piece) => ({ reasoning_content: piece })),
    ...pieces(text).map((piece) => ({ [field]: piece })),
    ...calls.flatMap(({ id, function: { name, arguments: json } }, index) => [
      { tool_calls: [{ index, id, type: 'function', function: { name, arguments: '' } }] },
      ...pieces(json).map((piece) => ({ tool_calls: [{ index, function: { arguments: piece } }] })),
    ]),
  ]
  return {
    whole: { ...head, choices: [{ index: 0, message, finish_reason }], usage },
    opening: deltas.map((delta) => ({ ...head, choices: [{ index: 0, delta, finish_reason: null }] })),
    closing: [
      { ...head, choices: [{ index: 0, delta: {}, finish_reason }] },
      { ...head, choices: [], usage },
      '[DONE]',
    ],
  }
}

function responses({ model, text, reasoning, toolCalls, finish, hasUsage }: Said) {
  const part = finish === 'refusal' ? { type: 'refusal', refusal: text } : { type: 'output_text', text }
  const counts = {
    input_tokens: input,
    output_tokens: output,
    input_tokens_details: { cached_tokens: cached },
  }
  const whole = {
    id: 'reply-1',
    model,
    status: finish === 'length' ? 'incomplete' : 'completed',
    error: null,
    incomplete_details: finish === 'length' ? { reason: 'max_output_tokens' } : null,
    output: [
      ...(reasoning
        ? [
            {
              type: 'reasoning',
              id: `rs-${signatureOf(reasoning)}`,
              summary: [{ type: 'summary_text', text: reasoning }],
              encrypted_content: signatureOf(reasoning),
            },
          ]
        : []),
      { type: 'message', role: 'assistant', content: [part] },
      ...toolCalls.map(({ id, name, input }) => ({
        type: 'function_call',
        id: `item-${id}`,
        call_id: id,
        name,
        arguments: JSON.stringify(input),
      })),
    ],
    usage: hasUsage ? counts : null,
  }
  return {
    whole,
    opening: [
      { type: 'response.created', response: { id: whole.id, model, status: 'in_progress', output: [] } },
      ...pieces(text).map((delta) => ({ type: `response.${part.type}.delta`, delta })),
      ...whole.output.map((item) => ({ type: 'response.output_item.done', item })),
    ],
    closing: [{ type: `response.${whole.status}`, response: whole }],
  }
}

function anthropic({ model, text, reasoning, toolCalls, finish, hasUsage }: Said) {
  const stop_reason = {
    stop: 'end_turn',
    'tool-calls': 'tool_use',
    length: 'max_tokens',
    refusal: 'refusal',
  }[finish]
  const counts = {
    input_tokens: input - cached - 1,
    cache_read_input_tokens: cached,
    cache_creation_input_tokens: 1,
  }
  const usage = (output_tokens: number) => (hasUsage ? { ...counts, output_tokens } : undefined)
  const head = { id: 'reply-1', type: 'message', role: 'assistant', model }
  const written = (type: string, value: string) => ({
    whole: { type, [type]: value },
    start: { type, [type]: '' },
    deltas: pieces(value).map((piece) => ({ type: `${type}_delta`, [type]: piece })),
  })
  const signed = ({ whole, start, deltas }, signature) => ({
    whole: { ...whole, signature },
    start: { ...start, signature: '' },
    deltas: [...deltas, { type: 'signature_delta', signature }],
  })
  const blocks = [
    ...(reasoning ? [signed(written('thinking', reasoning), signatureOf(reasoning))] : []),
    written('text', text),
    ...toolCalls.map((call) => ({
      whole: { type: 'tool_use', ...call },
      start: { type: 'tool_use', ...call, input: {} },
      deltas: pieces(JSON.stringify(call.input)).map((partial_json) => ({
        type: 'input_json_delta',
        partial_json,
      })),
    })),
  ]
  return {
    whole: { ...head, content: blocks.map((block) => block.whole), stop_reason, usage: usage(output) },
    opening: [
      { type: 'message_start', message: { ...head, content: [], stop_reason: null, usage: usage(1) } },
      { type: 'ping' },
      ...blocks.flatMap(({ start, deltas }, index) => [
        { type: 'content_block_start', index, content_block: start },
        ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ]),
    ],
    closing: [
      {
        type: 'message_delta',
        delta: { stop_reason },
        usage: hasUsage ? { input_tokens: null, output_tokens: output } : undefined,
      },
      { type: 'message_stop' },
    ],
  }
}

function gemini({ model, text, reasoning, toolCalls, finish, hasUsage }: Said) {
  const finishReason = { stop: 'STOP', 'tool-calls': 'STOP', length: 'MAX_TOKENS', refusal: 'SAFETY' }[finish]
  const counts = {
    promptTokenCount: input,
    cachedContentTokenCount: cached,
    candidatesTokenCount: output - thought,
    thoughtsTokenCount: thought,
  }
  const parts = [
    ...pieces(reasoning).map((text) => ({ text, thought: true })),
    ...pieces(text).map((text) => ({ text })),
    ...toolCalls.map(({ id, name, input }) => ({
      functionCall: { id, name, args: input },
      thoughtSignature: reasoning && signatureOf(reasoning),
    })),
  ]
  const chunk = (parts: object[], isLast: boolean) => ({
    candidates: [{ content: { role: 'model', parts }, finishReason: isLast ? finishReason : undefined }],
    usageMetadata: isLast && hasUsage ? counts : undefined,
    modelVersion: model,
    responseId: 'reply-1',
  })
  return {
    whole: chunk(parts, true),
    opening: parts.map((part) => chunk([part], false)),
    closing: [chunk([], true)],
  }
}

// Ollama has no way to mark a refusal, and no count of cached input.
function ollama({ model, text, reasoning, toolCalls, finish, hasUsage }: Said) {
  const calls = toolCalls.map(({ id, name, input }) => ({ id, function: { name, arguments: input } }))
  const line = (message: object) => ({
    model,
    message: { role: 'assistant', content: '', ...message },
    done: false,
  })
  const end = {
    done: true,
    done_reason: finish === 'length' ? 'length' : 'stop',
    ...(hasUsage && { prompt_eval_count: input, eval_count: output }),
  }
  return {
    whole: { ...line({ content: text, thinking: reasoning, tool_calls: calls }), ...end },
    opening: [
      ...pieces(reasoning).map((thinking) => line({ thinking })),
      ...pieces(text).map((content) => line({ content })),
      ...calls.map((call) => line({ tool_calls: [call] })),
    ],
    closing: [{ ...line({}), ...end }],
  }
}

/** Each gives a reply whole, and as the events before and from its finish reason. */
export const FORMATS = { chat, responses, anthropic, gemini, ollama }

export function framed(format: Format, events: unknown[]) {
  return events
    .map((event) => {
      const data = typeof event === 'string' ? event : JSON.stringify(event)
      if (format === 'ollama') return `${data}\n`
      if (format === 'gemini') return `data: ${data}\r\n\r\n`
      if (format === 'chat') return `: still here\n\ndata: ${data}\n\n`
      return `event: ${event.type}\ndata: ${data}\n\n`
    })
    .join('')
}

export function bodyOf(format: Format, said: Said, stream: boolean) {
  const { whole, opening, closing } = FORMATS[format](said)
  return stream ? framed(format, [...opening, ...closing]) : JSON.stringify(whole)
}
