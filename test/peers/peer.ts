import { execFile } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { delimiter } from 'node:path'
import { saidFrom } from '#test/fake-provider.ts'
import { bodyOf } from '#test/fake-provider-formats.ts'
import { scratch } from '#test/scratch.ts'
import { binOf } from '../../scripts/setup/peers.js'

// None of them may report to its makers, or look for an update or a price list.
const QUIET = {
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  HARBOR_TELEMETRY: '0',
  HF_HUB_OFFLINE: '1',
  HF_DATASETS_OFFLINE: '1',
  LITELLM_LOCAL_MODEL_COST_MAP: 'True',
  PROMPTFOO_DISABLE_TELEMETRY: '1',
  PROMPTFOO_DISABLE_UPDATE: '1',
}

/** Runs one of a peer's programs with a home of its own, and gives what it printed. */
export function runPeer(
  peer: string,
  [program, ...args]: string[],
  { cwd = scratch(), env = {}, exits = [0] } = {},
) {
  const PATH = [binOf(peer), process.env.PATH].join(delimiter)
  return new Promise<string>((resolve, reject) => {
    const options = {
      cwd,
      env: { PATH, HOME: scratch(), LANG: 'C.UTF-8', ...QUIET, ...env },
      maxBuffer: 2 ** 26,
    }
    execFile(program, args, options, (error, stdout, stderr) =>
      exits.includes(error ? Number(error.code) : 0)
        ? resolve(stdout)
        : reject(new Error(`${program} failed:\n${stdout.slice(-3000)}\n${stderr.slice(-3000)}`)),
    ).stdin?.end()
  })
}

export const jsonIn = (file: string) => JSON.parse(readFileSync(file, 'utf8'))

let replies = 0

/** The loopback provider's reply, with the fields that the makers' own clients insist on. */
export function strictly(respond) {
  return async (call) => {
    const answer = await respond(call)
    if (answer.raw || call.path.includes('/v1beta/')) return answer
    const format = call.path.includes('/responses')
      ? 'responses'
      : call.path.includes('/messages')
        ? 'anthropic'
        : 'chat'
    const isStream = call.body.stream === true
    const head = {
      responses: '"object":"response","created_at":1,',
      chat: '"object":"chat.completion","created":1,',
      anthropic: '',
    }[format]
    const body = bodyOf(format, saidFrom(answer, call.model), isStream)
      .replaceAll('"id":"reply-1",', `"id":"reply-${++replies}",${head}`)
      .replaceAll('"usage":{', format === 'anthropic' ? '$&' : '$&"total_tokens":19,')
    return { raw: { body, headers: { 'content-type': isStream ? 'text/event-stream' : 'application/json' } } }
  }
}

export async function boardOf(call, suite = 'suite') {
  return (await call('suites.leaderboard', { suite })).models
}
