import { existsSync, readdirSync, realpathSync } from 'node:fs'
import { dirname } from 'node:path'

/** Each service, by the name of its folder or by a file that it keeps at that folder's top. */
const SERVICES: [name: string, path: RegExp | null, marker?: RegExp][] = [
  ['Dropbox', /\/Dropbox( \([^/]+\)|-[^/]+)?\//, /^\.dropbox\.cache$/],
  ['OneDrive', /\/OneDrive( ?-[^/]+)?\//],
  ['iCloud Drive', /\/(Library\/Mobile Documents|iCloud ?Drive)\//],
  ['Google Drive', /\/(Google ?Drive(-[^/]+)?|My Drive|Shared drives)\//],
  ['Box', /\/(Box Sync|CloudStorage\/Box-[^/]+)\//],
  ['Nextcloud or ownCloud', /\/(Nextcloud|ownCloud)\//, /^\._?sync_[0-9a-f]+\.db$/],
  ['Syncthing', null, /^\.stfolder$/],
  ['a sync service', /\/Library\/CloudStorage\//],
]

/** The service that seems to copy a folder, which need not exist yet. */
export function syncServiceOf(folder: string): string | null {
  let nearest = folder
  while (!existsSync(nearest) && nearest !== dirname(nearest)) nearest = dirname(nearest)
  const real = existsSync(nearest) ? realpathSync(nearest) : nearest
  const path = `${real}${folder.slice(nearest.length)}/`.replaceAll('\\', '/')
  const names = namesAtAndAbove(real)
  const found = SERVICES.find(
    ([, pattern, marker]) => pattern?.test(path) || (marker && names.some((name) => marker.test(name))),
  )
  return found?.[0] ?? null
}

function namesAtAndAbove(folder: string): string[] {
  const above = folder === dirname(folder) ? [] : namesAtAndAbove(dirname(folder))
  try {
    return [...readdirSync(folder), ...above]
  } catch {
    return above
  }
}
