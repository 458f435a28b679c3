import { EventEmitter } from 'node:events'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { runInNewContext } from 'node:vm'
import { vi } from 'vitest'
import { ROOT } from '#test/paths.ts'
import { afterTest, scratch } from '#test/scratch.ts'

/** As much of Electron as the shell uses. It throws where the real one would fail: on the wrong side of ready. */
export function fakeElectron({ isFirstInstance = true, picked = [], keyring = 'v11' } = {}) {
  const ready = Promise.withResolvers()
  const seen = {
    isReady: false,
    exitCode: undefined,
    quit: false,
    schemes: [],
    windows: [],
    menu: [],
    handlers: new Map(),
    session: null,
  }
  const only = (when, name, work) =>
    function (...args) {
      if (seen.isReady !== (when === 'after'))
        throw new Error(`${name} can be used only ${when} the app is ready`)
      return work.apply(this, args)
    }
  const keep = (target, name) => (value) => {
    target[name] = value
  }

  class BrowserWindow extends EventEmitter {
    constructor(options) {
      super()
      only('after', 'BrowserWindow', () => seen.windows.push(this))()
      this.options = options
      this.ipcRenderer = new EventEmitter()
      this.webContents = Object.assign(new EventEmitter(), {
        send: (channel, value) =>
          this.ipcRenderer.emit(channel, { sender: this.ipcRenderer }, structuredClone(value)),
        setWindowOpenHandler: keep(this, 'openHandler'),
        printToPDF: async () => this.loaded,
        executeJavaScript: async (code) => runInNewContext(code, { window: this.page }),
      })
    }
    async loadURL(url) {
      this.frame = { url, parent: null }
      if (this.options.webPreferences.preload) this.page = runPreload(this, seen.handlers)
      else this.loaded = await (await seen.handlers.get('app:')({ url, method: 'GET' })).bytes()
      setImmediate(() => this.webContents.emit('did-stop-loading'))
    }
    focus = vi.fn()
    destroy = vi.fn()
    isDestroyed = () => false
    isMinimized = () => false
  }

  const fromPartition = (partition) => {
    const session = Object.assign(new EventEmitter(), { partition })
    seen.session = Object.assign(session, {
      protocol: { handle: (scheme, handler) => seen.handlers.set(`${scheme}:`, handler) },
      webRequest: { onBeforeRequest: keep(session, 'filterRequest') },
      setSpellCheckerLanguages: keep(session, 'dictionaries'),
      setSpellCheckerEnabled: keep(session, 'spellcheck'),
      setPermissionRequestHandler: keep(session, 'requestPermission'),
      setPermissionCheckHandler: keep(session, 'checkPermission'),
    })
    return session
  }

  const app = Object.assign(new EventEmitter(), {
    isPackaged: true,
    whenReady: () => ready.promise,
    requestSingleInstanceLock(data) {
      seen.toldFirst = data
      return isFirstInstance
    },
    enableSandbox: only('before', 'enableSandbox', () => {}),
    quit: () => keep(seen, 'quit')(true),
    exit: keep(seen, 'exitCode'),
  })
  const electron = {
    app,
    BrowserWindow,
    nativeTheme: {},
    safeStorage: {
      isAsyncEncryptionAvailable: only('after', 'safeStorage', async () => true),
      getSelectedStorageBackend: () => 'gnome_libsecret',
      encryptStringAsync: async (text) => Buffer.from(keyring + Buffer.from(text).toString('hex')),
      decryptStringAsync: async (sealed) => ({ result: String(Buffer.from(String(sealed).slice(3), 'hex')) }),
    },
    powerMonitor: Object.assign(new EventEmitter(), {
      on: only('after', 'powerMonitor', EventEmitter.prototype.on),
    }),
    protocol: {
      registerSchemesAsPrivileged: only('before', 'registerSchemesAsPrivileged', keep(seen, 'schemes')),
    },
    session: { fromPartition: only('after', 'session', fromPartition) },
    ipcMain: { handle: (channel, handler) => seen.handlers.set(channel, handler) },
    dialog: {
      showSaveDialog: only('after', 'dialog', async (_, { defaultPath }) => ({
        canceled: false,
        filePath: `${defaultPath}.chosen`,
      })),
      showOpenDialog: only('after', 'dialog', async () => ({ canceled: false, filePaths: picked })),
    },
    Menu: {
      buildFromTemplate: (template) => template,
      setApplicationMenu: only('after', 'Menu', keep(seen, 'menu')),
    },
  }
  const becomeReady = () => {
    seen.isReady = true
    ready.resolve()
  }
  return { electron, seen, becomeReady }
}

/** Runs the preload that the window was given as a sandbox would: one script, which can require only Electron. */
function runPreload(window, handlers) {
  const page = {}
  const sender = { sender: window.webContents, senderFrame: window.frame }
  window.ipcRenderer.invoke = async (channel, ...args) =>
    structuredClone(await handlers.get(channel)(sender, ...structuredClone(args)))
  const electron = {
    ipcRenderer: window.ipcRenderer,
    contextBridge: { exposeInMainWorld: (name, api) => Object.assign(page, { [name]: api }) },
    webUtils: { getPathForFile: (file) => `/dropped/${file.name}` },
  }
  const require = (name) => {
    if (name !== 'electron') throw new Error(`A sandboxed preload cannot require ${name}`)
    return electron
  }
  runInNewContext(readFileSync(window.options.webPreferences.preload, 'utf8'), { require })
  return page
}

/** Loads the built main process. Ready comes only after the load, so a top-level await on it would hang here too. */
export async function startDesktop({ root = ROOT, ...options } = {}) {
  const fake = fakeElectron(options)
  vi.resetModules()
  vi.doMock('electron', () => fake.electron)
  vi.stubEnv('HOLDFAST_SETTINGS_DIR', scratch())
  vi.stubEnv('HOLDFAST_VAULT', '')
  await import(join(root, 'out/main/index.js'))
  fake.becomeReady()
  await new Promise(setImmediate)
  const [window] = fake.seen.windows
  afterTest(() => window?.page.holdfast.call('vault.lock', {}))
  return { ...fake, window }
}
