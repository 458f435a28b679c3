import { findChromium } from '../../src/main/browser/find-chromium.ts'
import { onPath, say, stop, succeeds } from './processes.js'

/** What the tests need, by Debian package. */
const PACKAGES = {
  chromium: () => findChromium() !== undefined,
  'openssh-client': () => onPath('ssh-keygen').length > 0,
  ...(process.platform === 'linux' && {
    bubblewrap: () => onPath('bwrap').length > 0,
    socat: () => onPath('socat').length > 0,
  }),
}

/** Installed beside them where it can be, because the window's tests are quicker in it. */
const HEADLESS_SHELL = 'chromium-headless-shell'

export function ensureSystemPackages() {
  if (process.env.CI && onPath(HEADLESS_SHELL).length === 0) tryInstalling([HEADLESS_SHELL])
  ensureInstalled('The tests need', PACKAGES)
}

/**
 * @param {string} whoNeeds
 * @param {Record<string, () => boolean>} packages each Debian package, with a test of whether it is there
 */
export function ensureInstalled(whoNeeds, packages) {
  const missing = () => Object.entries(packages).flatMap(([name, isThere]) => (isThere() ? [] : [name]))
  if (missing().length > 0) tryInstalling(missing())
  if (missing().length > 0) {
    stop(
      `${whoNeeds} ${missing().join(' and ')}. On Debian or Ubuntu: sudo apt-get install ${missing().join(' ')}`,
    )
  }
}

/**
 * Only as root, or where sudo asks for no password.
 * @param {string[]} packages
 */
function tryInstalling(packages) {
  const isRoot = process.getuid?.() === 0
  if (onPath('apt-get').length === 0 || !(isRoot || succeeds('sudo', ['-n', 'true'], { stdio: 'ignore' })))
    return
  say(`Installing ${packages.join(' and ')}.`)
  const apt = (/** @type {string[]} */ args) =>
    succeeds(isRoot ? 'env' : 'sudo', ['DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq', ...args], {
      stdio: ['ignore', 'ignore', 2],
    })
  apt(['update'])
  apt(['install', '--yes', '--no-install-recommends', ...packages])
}
