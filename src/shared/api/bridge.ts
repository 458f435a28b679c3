import type { HostEvent } from './events.ts'
import type { Result } from './result.ts'

export const CALL_CHANNEL = 'holdfast:call'
export const EVENT_CHANNEL = 'holdfast:event'

/** All that the desktop preload gives the page, as `window.holdfast`. */
export interface Bridge<DroppedFile> {
  call(method: string, input: unknown): Promise<Result<unknown>>
  subscribe(listener: (event: HostEvent) => void): () => void
  pathOf(file: DroppedFile): string
}
