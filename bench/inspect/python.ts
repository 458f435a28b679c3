import { join } from 'node:path'
import { binOf, ensurePythonPeer, versionOfPeer } from '../../scripts/setup/peers.js'
import { type Cost, measure } from '../measure.ts'

export const INSPECT = `Inspect ${versionOfPeer('inspect-ai')}`
export const SCOUT = `Inspect Scout ${versionOfPeer('inspect-scout')}`

export function installInspect(): void {
  ensurePythonPeer('inspect')
}

/** Runs one of this folder's scripts with Inspect's Python. The last line that it prints is its result, as JSON. */
export function python<Result>(script: string, home: string, ...args: string[]): Cost & { result: Result } {
  const { stdout, ...cost } = measure({
    interpreter: join(binOf('inspect'), 'python'),
    script: join(import.meta.dirname, script),
    args,
    home,
    env: {},
  })
  return { ...cost, result: JSON.parse(stdout.trim().split('\n').at(-1) ?? '') }
}
