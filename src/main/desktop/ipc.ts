import { type BrowserWindow, type IpcMainInvokeEvent, ipcMain } from 'electron'
import type { Core } from '#core/app/create-core.ts'
import { CALL_CHANNEL, EVENT_CHANNEL } from '#shared/api/bridge.ts'
import type { HostEvent } from '#shared/api/events.ts'
import type { Result } from '#shared/api/result.ts'
import { isAppUrl } from './protocol.ts'

const REFUSED: Result<never> = {
  ok: false,
  error: { code: 'blocked', message: "Only Holdfast's own window may call it." },
}

export function connectIpc(core: Core, currentWindow: () => BrowserWindow | null): void {
  ipcMain.handle(CALL_CHANNEL, (event, method: unknown, input: unknown) =>
    isOwnPage(event, currentWindow()) ? core.call(String(method), input) : REFUSED,
  )
  core.subscribe((event) => sendEvent(currentWindow(), event))
}

export function sendEvent(window: BrowserWindow | null, event: HostEvent): void {
  if (window && !window.isDestroyed()) window.webContents.send(EVENT_CHANNEL, event)
}

// Synchronous, because `senderFrame` becomes null once the frame navigates.
function isOwnPage({ sender, senderFrame }: IpcMainInvokeEvent, window: BrowserWindow | null): boolean {
  return (
    sender === window?.webContents &&
    senderFrame !== null &&
    senderFrame.parent === null &&
    isAppUrl(senderFrame.url)
  )
}
