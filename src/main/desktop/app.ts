import { parseArgs } from 'node:util'
import { app, type BrowserWindow, powerMonitor } from 'electron'
import { type Core, createCore } from '#core/app/create-core.ts'
import { resolvePath, settingsFolder } from '#core/lib/files/paths.ts'
import type { WindowPorts } from '#core/storage/features/ports.ts'
import { isRecord } from '#shared/model/json.ts'
import { type Bundle, portsFor } from '../bundle.ts'
import { choosePaths } from './dialogs.ts'
import { connectIpc, sendEvent } from './ipc.ts'
import { systemKeychain } from './keychain.ts'
import { installMenu } from './menu.ts'
import { type OpenedPacks, watchOpenedPacks } from './opened-packs.ts'
import { printWithElectron } from './print-pdf.ts'
import { registerAppScheme, serveAppScheme } from './protocol.ts'
import { selfTest } from './self-test.ts'
import { createSealedSession } from './session.ts'
import { createWindow } from './window.ts'

export function startDesktop(bundle: Bundle): void {
  const testing = process.argv.includes('--self-test')
  // As data, because a second launch's arguments reach the first in another order.
  if (!testing && !app.requestSingleInstanceLock({ vault: namedVault() })) {
    app.quit()
    return
  }
  // An app that Finder starts has none of the shell's PATH, and coding tasks need its programs.
  if (process.platform === 'darwin') process.env.PATH += ':/opt/homebrew/bin:/usr/local/bin'
  registerAppScheme()
  app.enableSandbox()
  const packs = watchOpenedPacks()
  app
    .whenReady()
    .then(() => run(bundle, packs, testing))
    .catch((error: unknown) => {
      console.error(error)
      app.exit(1)
    })
}

async function run(bundle: Bundle, packs: OpenedPacks, testing: boolean): Promise<void> {
  let window: BrowserWindow | null = null
  const session = createSealedSession()
  const windowPorts: WindowPorts = {
    settingsFolder: settingsFolder(),
    requestedVault: namedVault(),
    choosePaths: (...asked) => choosePaths(window, ...asked),
    takeOpenedPacks: packs.take,
    keychain: systemKeychain,
  }
  const core = createCore({
    ...portsFor(bundle),
    printPdf: (html) => printWithElectron(session, html),
    window: windowPorts,
  })
  const lock = (reason: 'user' | 'idle'): void => void core.call('vault.lock', { reason })
  const bringForward = (): BrowserWindow => {
    if (!window) {
      window = createWindow(session, bundle.preload, !testing).on('closed', () => {
        window = null
        lock('user')
      })
    } else {
      if (window.isMinimized()) window.restore()
      window.focus()
    }
    return window
  }

  serveAppScheme(session, core, bundle.renderer)
  connectIpc(core, () => window)
  installMenu((command) => sendEvent(bringForward(), { type: 'menu', command }))
  packs.onOpened(() => sendEvent(bringForward(), { type: 'packs.opened' }))
  powerMonitor.on('lock-screen', () => lock('idle'))
  app.on('second-instance', (_event, _args, _folder, data) => {
    const shown = bringForward()
    if (!isRecord(data) || typeof data.vault !== 'string') return
    windowPorts.requestedVault = data.vault
    sendEvent(shown, { type: 'vault.requested', vault: data.vault })
  })
  app.on('activate', bringForward)
  app.on('window-all-closed', () => process.platform !== 'darwin' && app.quit())
  closeBeforeQuit(core)

  const first = bringForward()
  if (testing) app.exit((await selfTest(core, first)) ? 0 : 1)
}

function namedVault(): string | null {
  const { vault } = parseArgs({
    args: process.argv,
    options: { vault: { type: 'string' } },
    strict: false,
  }).values
  const named = typeof vault === 'string' && vault ? vault : process.env.HOLDFAST_VAULT
  return named ? resolvePath(named) : null
}

/** Lets a running import remove its unfinished file before the process ends. */
function closeBeforeQuit(core: Core): void {
  app.once('will-quit', (event) => {
    event.preventDefault()
    void core.close().finally(() => app.exit(0))
  })
}
