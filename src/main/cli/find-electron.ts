import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

/** Reads the package's own marker file, because importing `electron` under Node would start a download. */
export function findElectron(root: string): string | undefined {
  const folder = join(root, 'node_modules/electron')
  if (!existsSync(join(folder, 'path.txt'))) return undefined
  const binary = join(folder, 'dist', readFileSync(join(folder, 'path.txt'), 'utf8').trim())
  return existsSync(binary) ? binary : undefined
}
