import { spawnSync } from 'node:child_process'
import { onPath, say, stop, succeeds } from '../scripts/setup/processes.js'

/** What the benchmarks need, by Debian package. */
const PACKAGES: Record<string, () => boolean> = {
  bubblewrap: () => onPath('bwrap').length > 0,
  time: () => /GNU/.test(spawnSync('time', ['--version'], { encoding: 'utf8' }).stdout ?? ''),
}

export function ensureSystemPackages(): void {
  if (process.platform !== 'linux') stop('The benchmark needs Linux, for its network namespaces.')
  const missing = (): string[] =>
    Object.entries(PACKAGES).flatMap(([name, isThere]) => (isThere() ? [] : [name]))
  if (missing().length > 0) tryInstalling(missing())
  if (missing().length > 0) {
    stop(
      `The benchmark needs ${missing().join(' and ')}. On Debian or Ubuntu: sudo apt-get install ${missing().join(' ')}`,
    )
  }
}

function tryInstalling(packages: string[]): void {
  if (process.getuid?.() !== 0 || onPath('apt-get').length === 0) return
  say(`Installing ${packages.join(' and ')}.`)
  for (const args of [['update'], ['install', '--yes', '--no-install-recommends', ...packages]])
    succeeds('env', ['DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq', ...args], {
      stdio: ['ignore', 'ignore', 2],
    })
}
