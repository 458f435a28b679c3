import type { Bridge } from '#shared/api/bridge.ts'
import type { Call } from '#shared/api/index.ts'
import { unwrap } from '#shared/api/result.ts'
import { httpBridge } from './http.ts'
import { WINDOW_REMEDIES } from './remedies.ts'

/** Present only in the Electron window. */
export const desktop = (window as { holdfast?: Bridge<File> }).holdfast

const bridge = desktop ?? httpBridge()

export const call = (async (method, input) =>
  unwrap(await bridge.call(method, input), WINDOW_REMEDIES)) as Call

export const subscribe = bridge.subscribe

export function imageUrl(blob: string): string {
  return `images/${blob}`
}
