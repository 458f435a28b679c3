import { join } from 'node:path'
import { shellWord } from '#core/sources/coding/shorten.ts'

const PROGRAM = join(import.meta.dirname, 'little-agent.mjs')

export const LITTLE = 'little@1.0.0+local/small'

/** The input of `agents.save` for the project's own agent. With `probe`, it first requests that URL. */
export function littleAgent({ api = 'chat', stream = false, probe = '', ...more } = {}) {
  return {
    name: 'little',
    command: ['node', PROGRAM, api, stream ? 'stream' : 'plain', probe].map(shellWord).join(' '),
    versionCommand: `node ${shellWord(PROGRAM)} --version`,
    models: ['local/small'],
    reads: [PROGRAM],
    ...more,
  }
}
