import { once } from 'node:events'
import { createInterface } from 'node:readline'
import type { Call } from '#shared/api/index.ts'
import { unwrap } from '#shared/api/result.ts'
import { commandLine } from './command.ts'

/** The browser host in a process of its own, locked. `program` is what starts the command. */
export async function startHost(program?: string[]) {
  const { child, ended, stop } = commandLine(undefined, program).start(['open', '--no-window'])
  const failed = ended.then(({ stderr }) => Promise.reject(new Error(`The host ended: ${stderr}`)))
  const [url] = await Promise.race([once(createInterface(child.stdout), 'line'), failed])
  const call = (async (method, input) => {
    const response = await fetch(`${url}call`, { method: 'POST', body: JSON.stringify({ method, input }) })
    return unwrap(await response.json())
  }) as Call
  return { url, call, stop }
}
