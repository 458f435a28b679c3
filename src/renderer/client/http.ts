import type { Bridge } from '#shared/api/bridge.ts'
import type { HostEvent } from '#shared/api/events.ts'

const UNREACHABLE =
  'Holdfast is not answering. Its process may have ended; start it again and open the new address.'

/** The browser host's stand-in for the desktop preload. Its addresses are relative, so they carry the launch's token. */
export function httpBridge(): Omit<Bridge<File>, 'pathOf'> {
  const listeners = new Set<(event: HostEvent) => void>()
  const tell = (event: HostEvent): void => {
    for (const listener of listeners) listener(event)
  }
  const events = new EventSource('events')
  events.onmessage = (message) => tell(JSON.parse(message.data))
  // Events that were sent while the stream was down are gone, a lock among them.
  events.onerror = () => {
    events.onopen = async () => {
      const status = await bridge.call('vault.status', {})
      tell(
        status.ok && status.value === null
          ? { type: 'vault.locked', reason: 'idle' }
          : { type: 'vault.changed' },
      )
    }
  }
  const bridge: Omit<Bridge<File>, 'pathOf'> = {
    async call(method, input) {
      try {
        const response = await fetch('call', { method: 'POST', body: JSON.stringify({ method, input }) })
        if (response.ok) return await response.json()
        return { ok: false, error: { code: 'bad-input', message: await response.text() } }
      } catch {
        return { ok: false, error: { code: 'storage', message: UNREACHABLE } }
      }
    },
    subscribe(listener) {
      listeners.add(listener)
      return () => listeners.delete(listener)
    },
  }
  return bridge
}

/** Sends the core the range of a file that it asked for, so that no copy of the file is ever made. */
export async function answerUpload(
  wanted: Extract<HostEvent, { type: 'upload.wanted' }>,
  file: File,
): Promise<void> {
  const body = await file
    .slice(wanted.offset, wanted.offset + wanted.length)
    .arrayBuffer()
    .catch(() => null)
  await fetch(`${body ? 'upload' : 'unreadable'}/${encodeURIComponent(wanted.request)}`, {
    method: 'POST',
    body,
  })
}
