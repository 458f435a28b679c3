import { contextBridge, type IpcRendererEvent, ipcRenderer, webUtils } from 'electron'
import { type Bridge, CALL_CHANNEL, EVENT_CHANNEL } from '#shared/api/bridge.ts'
import type { HostEvent } from '#shared/api/events.ts'

const bridge: Bridge<File> = {
  call: (method, input) => ipcRenderer.invoke(CALL_CHANNEL, method, input),
  subscribe(listener) {
    // The IPC event stays here: through it the page could reach `ipcRenderer` itself.
    const forward = (_: IpcRendererEvent, event: HostEvent): void => listener(event)
    ipcRenderer.on(EVENT_CHANNEL, forward)
    return () => void ipcRenderer.off(EVENT_CHANNEL, forward)
  },
  pathOf: (file) => webUtils.getPathForFile(file),
}

contextBridge.exposeInMainWorld('holdfast', bridge)
