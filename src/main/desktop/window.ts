import { app, BrowserWindow, dialog, Menu, nativeTheme, type Session } from 'electron'
import { APP_URL } from './protocol.ts'

/** Not a failed launch or integrity check, which a reload would only repeat. */
const RECOVERABLE = ['crashed', 'oom', 'killed', 'abnormal-exit']

export function createWindow(session: Session, preload: string, show: boolean): BrowserWindow {
  const window = new BrowserWindow({
    title: 'Holdfast',
    width: 1360,
    height: 860,
    minWidth: 1024,
    minHeight: 640,
    show: false,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#15171c' : '#ffffff',
    webPreferences: {
      session,
      preload,
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      webviewTag: false,
      spellcheck: false,
      devTools: !app.isPackaged,
    },
  })
  const { webContents } = window
  webContents.setWindowOpenHandler(() => ({ action: 'deny' }))
  webContents.on('will-navigate', (event) => event.preventDefault())
  webContents.on('context-menu', (_, { isEditable, selectionText }) => {
    const roles = isEditable
      ? (['cut', 'copy', 'paste', 'selectAll'] as const)
      : selectionText
        ? (['copy'] as const)
        : []
    if (roles.length > 0) Menu.buildFromTemplate(roles.map((role) => ({ role }))).popup({ window })
  })
  // The page holds on only while the disk refuses a draft. Electron asks nobody by itself.
  webContents.on('will-prevent-unload', (event) => {
    const message = 'What you last wrote is not saved, because the vault cannot be written to.'
    if (dialog.showMessageBoxSync(window, { message, buttons: ['Keep it open', 'Close and lose it'] }) === 1)
      event.preventDefault()
  })
  // Drafts are in the vault, so a reloaded page picks up where the crashed one stopped.
  webContents.on('render-process-gone', (_, { reason }) => {
    if (RECOVERABLE.includes(reason)) webContents.reload()
  })
  if (show) window.once('ready-to-show', () => window.show())
  void window.loadURL(APP_URL)
  return window
}
