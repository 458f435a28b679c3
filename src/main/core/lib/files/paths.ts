import { homedir } from 'node:os'
import { resolve } from 'node:path'

/** An absolute path. `~` is expanded, because a path typed into the window meets no shell. */
export function resolvePath(typed: string): string {
  return resolve(typed.replace(/^~(?=$|[\\/])/, () => homedir()))
}

export function settingsFolder(env: NodeJS.ProcessEnv = process.env): string {
  if (env.HOLDFAST_SETTINGS_DIR) return resolve(env.HOLDFAST_SETTINGS_DIR)
  if (process.platform === 'darwin') return resolve(homedir(), 'Library/Application Support/Holdfast')
  if (process.platform === 'win32') return resolve(env.APPDATA || homedir(), 'Holdfast')
  return resolve(env.XDG_CONFIG_HOME || resolve(homedir(), '.config'), 'holdfast')
}
