import { fork } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'

export type Server = {
  baseUrl: string
  /** How many requests of any kind have come since this was last asked. */
  takeCount(): Promise<number>
  stop(): void
}

/** An OpenAI-compatible chat server that echoes the prompt at once, in a process of its own. */
export async function startServer(): Promise<Server> {
  const child = fork(join(import.meta.dirname, 'server-process.ts'))
  const ended = once(child, 'exit').then(() => Promise.reject(new Error('The loopback server ended early.')))
  const answer = async (): Promise<number> => (await Promise.race([once(child, 'message'), ended]))[0]
  return {
    baseUrl: `http://127.0.0.1:${await answer()}/v1`,
    takeCount() {
      child.send('count')
      return answer()
    },
    stop: () => child.kill(),
  }
}
