import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'

type Chat = { model: string; stream?: boolean; messages: { content: string | { text?: string }[] }[] }

const usage = { prompt_tokens: 24, completion_tokens: 24, total_tokens: 48 }
let requests = 0

function echo({ model, stream, messages }: Chat): { type: string; body: string } {
  const prompt = messages.at(-1)?.content ?? ''
  const content = typeof prompt === 'string' ? prompt : prompt.map(({ text }) => text ?? '').join('')
  const message = { role: 'assistant', content }
  const reply = (object: string, fields: object): string =>
    JSON.stringify({ id: `chatcmpl-${requests}`, object, created: 0, model, ...fields })
  if (!stream) {
    const choices = [{ index: 0, message, finish_reason: 'stop' }]
    return { type: 'application/json', body: reply('chat.completion', { choices, usage }) }
  }
  const events = [
    { choices: [{ index: 0, delta: message, finish_reason: null }] },
    { choices: [{ index: 0, delta: {}, finish_reason: 'stop' }] },
    { choices: [], usage },
  ].map((fields) => reply('chat.completion.chunk', fields))
  return {
    type: 'text/event-stream',
    body: [...events, '[DONE]'].map((data) => `data: ${data}\n\n`).join(''),
  }
}

const server = createServer({ keepAliveTimeout: 60_000 }, (request, response) => {
  requests += 1
  if (request.url !== '/v1/chat/completions') return void response.writeHead(404).end()
  const chunks: Buffer[] = []
  request.on('data', (chunk: Buffer) => chunks.push(chunk))
  request.on('end', () => {
    try {
      const { type, body } = echo(JSON.parse(Buffer.concat(chunks).toString()))
      response.writeHead(200, { 'content-type': type, 'content-length': Buffer.byteLength(body) }).end(body)
    } catch {
      response.writeHead(400).end()
    }
  })
})

server.listen(0, '127.0.0.1', () => process.send?.((server.address() as AddressInfo).port))
process.on('message', () => {
  process.send?.(requests)
  requests = 0
})
process.on('disconnect', () => process.exit())
