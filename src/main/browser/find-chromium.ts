import { existsSync, mkdirSync } from 'node:fs'
import { homedir, tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'

const COMMANDS = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'microsoft-edge',
  'brave-browser',
]
const MAC_APPS = ['Chromium', 'Google Chrome', 'Microsoft Edge', 'Brave Browser']
const WINDOWS_APPS = ['Google/Chrome/Application/chrome.exe', 'Microsoft/Edge/Application/msedge.exe']

/** A Chromium-based browser: the one in `HOLDFAST_CHROMIUM`, else the first found in the usual places. */
export function findChromium(env: NodeJS.ProcessEnv = process.env): string | undefined {
  if (env.HOLDFAST_CHROMIUM) return env.HOLDFAST_CHROMIUM
  const onPath = (env.PATH ?? '').split(delimiter).filter(Boolean)
  const programFolders = [env.PROGRAMFILES, env['PROGRAMFILES(X86)'], env.LOCALAPPDATA].flatMap(
    (each) => each ?? [],
  )
  return [
    ...COMMANDS.flatMap((command) => onPath.map((folder) => join(folder, command))),
    ...MAC_APPS.map((app) => `/Applications/${app}.app/Contents/MacOS/${app}`),
    ...WINDOWS_APPS.flatMap((app) => programFolders.map((folder) => join(folder, app))),
  ].find((path) => existsSync(path))
}

/** Where to put what the browser must read. Ubuntu's Chromium is a snap, which has a temporary folder of its own. */
export function sharedFolderOf(chromium: string, home = homedir(), snap = '/snap/bin/chromium'): string {
  const isSnap = /^\/snap\/|^\/usr\/bin\/chromium-browser$/.test(chromium) && existsSync(snap)
  if (!isSnap) return tmpdir()
  const folder = join(home, 'snap/chromium/common')
  mkdirSync(folder, { recursive: true })
  return folder
}
