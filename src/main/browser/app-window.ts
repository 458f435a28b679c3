import { spawn } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { sharedFolderOf } from './find-chromium.ts'

export interface AppWindow {
  /** Resolves when the browser ends: true if the user closed it, false if it failed. */
  closed: Promise<boolean>
  close(): void
}

export const OFFLINE_FLAGS = [
  '--no-first-run',
  '--no-default-browser-check',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-extensions',
  '--disable-breakpad',
  '--disable-quic',
  '--disable-features=Translate,AutofillServerCommunication,OptimizationHints,MediaRouter',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  '--no-proxy-server',
  '--password-store=basic',
  '--use-mock-keychain',
]

// Chromium refuses to start as root with its sandbox on.
export const ROOT_FLAGS = process.getuid?.() === 0 ? ['--no-sandbox'] : []

// The browser must not offer to keep the passphrase, or fetch a dictionary to check a note.
const PREFERENCES = {
  credentials_enable_service: false,
  autofill: { profile_enabled: false },
  browser: { enable_spellchecking: false },
  translate: { enabled: false },
}

/** Opens `url` without tabs or an address bar, in a profile of its own that is deleted afterwards. */
export function openAppWindow(chromium: string, url: string): AppWindow {
  const profile = mkdtempSync(join(sharedFolderOf(chromium), 'holdfast-window-'))
  mkdirSync(join(profile, 'Default'))
  writeFileSync(join(profile, 'Default/Preferences'), JSON.stringify(PREFERENCES))
  const flags = [
    `--app=${url}`,
    `--user-data-dir=${profile}`,
    '--window-size=1360,860',
    ...OFFLINE_FLAGS,
    ...ROOT_FLAGS,
  ]
  const browser = spawn(chromium, flags, { stdio: 'ignore' })
  const ended = new Promise<boolean>((resolve) => {
    browser.on('error', () => resolve(false)).on('exit', (code) => resolve(code === 0))
  })
  return {
    closed: ended.finally(() => rmSync(profile, { recursive: true, force: true, maxRetries: 5 })),
    // On SIGTERM Chromium leaves at once, and its socket's folder stays in the temporary folder.
    close: () => void browser.kill('SIGINT'),
  }
}
