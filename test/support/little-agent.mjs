// A small coding agent with one tool. Usage: little-agent.mjs [chat|responses|messages] [stream|plain] [URL to try first]
import { spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { text } from 'node:stream/consumers'

const [api = 'chat', mode, probe] = process.argv.slice(2)
if (api === '--version') {
  console.log('little-agent 1.0.0')
  process.exit()
}
const { HOLDFAST_GATEWAY, HOLDFAST_TOKEN, HOLDFAST_MODEL } = process.env
const parameters = { type: 'object', properties: { command: { type: 'string' } } }
const joined = (events, piece) => events.map((event) => piece(event) ?? '').join('')

// Each API: the request, a reply as the messages to append with their calls, and a result's message.
const APIS = {
  chat: {
    path: 'chat/completions',
    body: (system, messages) => ({
      messages: [{ role: 'system', content: system }, ...messages],
      tools: [{ type: 'function', function: { name: 'run', parameters } }],
    }),
    read(events) {
      const parts = events.flatMap(({ choices }) => choices.map((each) => each.delta ?? each.message))
      const pieces = parts.flatMap((part) => part.tool_calls ?? [])
      const input = joined(pieces, (piece) => piece.function.arguments)
      const calls = pieces
        .slice(0, 1)
        .map(({ id }) => ({ id, type: 'function', function: { name: 'run', arguments: input } }))
      const said = { role: 'assistant', content: joined(parts, (part) => part.content), tool_calls: calls }
      return { said: [said], id: calls[0]?.id, input }
    },
    result: (id, content) => ({ role: 'tool', tool_call_id: id, content }),
  },
  responses: {
    path: 'responses',
    body: (instructions, input) => ({
      instructions,
      input,
      tools: [{ type: 'function', name: 'run', parameters }],
    }),
    read(events) {
      const { output } = events.at(-1).response ?? events.at(-1)
      const call = output.find(({ type }) => type === 'function_call')
      return { said: output, id: call?.call_id, input: call?.arguments }
    },
    result: (id, output) => ({ type: 'function_call_output', call_id: id, output }),
  },
  messages: {
    path: 'messages',
    body: (system, messages) => ({
      system,
      messages,
      max_tokens: 1000,
      tools: [{ name: 'run', input_schema: parameters }],
    }),
    read(events) {
      const blocks = events.flatMap((event) => event.content ?? event.content_block ?? [])
      const call = blocks.find(({ type }) => type === 'tool_use')
      const input = joined(events, ({ delta }) => delta?.partial_json) || JSON.stringify(call?.input)
      const content = call ? [{ ...call, input: JSON.parse(input) }] : []
      return { said: [{ role: 'assistant', content }], id: call?.id, input }
    },
    result: (id, content) => ({ role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content }] }),
  },
}

// Not fetch, which takes longer to load than all the rest takes to run.
async function post(url, headers, body) {
  const request = process.getBuiltinModule('node:http').request(url, { method: 'POST', headers })
  const [response] = await once(request.end(body), 'response')
  return { ok: response.statusCode < 300, sent: await text(response) }
}

const { path, body, read, result } = APIS[api]
const reached =
  probe &&
  (await post(probe).then(
    () => 'answered',
    () => 'refused',
  ))
const system = `You mend code with the tool run.${probe ? ` Probe: ${reached}` : ''}`
const messages = [{ role: 'user', content: await text(process.stdin) }]
for (;;) {
  const { ok, sent } = await post(
    `${HOLDFAST_GATEWAY}/v1/${path}`,
    { authorization: `Bearer ${HOLDFAST_TOKEN}` },
    JSON.stringify({ model: HOLDFAST_MODEL, stream: mode === 'stream', ...body(system, messages) }),
  )
  if (!ok) {
    console.error(sent)
    process.exit(1)
  }
  const documents = mode === 'stream' ? sent.match(/(?<=^data: )\{.*/gm) : [sent]
  const { said, id, input } = read(documents.map((each) => JSON.parse(each)))
  if (!id) break
  const { status, stdout, stderr } = spawnSync('bash', ['-c', JSON.parse(input).command], {
    encoding: 'utf8',
  })
  messages.push(...said, result(id, `Exit code: ${status}\n${stdout}${stderr}`))
}
