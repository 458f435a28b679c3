import { createHash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { npm, ROOT, say, stop, succeeds } from './processes.js'

const BUILD_INPUTS = [
  'src',
  'package.json',
  'package-lock.json',
  'electron.vite.config.ts',
  'scripts/build-verifier.js',
]
const RETRY_ELECTRON_AFTER_MS = 24 * 60 * 60 * 1000

/**
 * The script behind a dependency's command.
 * @param {string} name
 * @param {string} [command]
 */
export function tool(name, command = name) {
  const folder = join(ROOT, 'node_modules', name)
  const { bin } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))
  return join(folder, typeof bin === 'string' ? bin : bin[command])
}

export function ensureDependencies() {
  whenChanged('node_modules/.holdfast-stamp', ['package-lock.json'], () => {
    say('Installing dependencies.')
    // No dependency needs an install script: the SQLite driver ships prebuilt.
    if (!npm(['ci', '--include=dev', '--ignore-scripts'])) stop('The dependencies could not be installed.')
  })
}

export function ensureBuild() {
  whenChanged('out/.holdfast-stamp', BUILD_INPUTS, () => {
    say('Building.')
    if (!succeeds(process.execPath, [tool('electron-vite'), 'build', '--logLevel', 'warn']))
      stop('The build failed.')
  })
}

/** Fetches Electron's binary if it can be had. After a failure it waits a day, so that an offline start stays quick. */
export function tryFetchingElectron() {
  const folder = join(ROOT, 'node_modules/electron')
  const lastTry = join(folder, '.holdfast-tried')
  if (existsSync(join(folder, 'path.txt')) || process.env.ELECTRON_SKIP_BINARY_DOWNLOAD) return
  if (existsSync(lastTry) && Date.now() - statSync(lastTry).mtimeMs < RETRY_ELECTRON_AFTER_MS) return
  say("Fetching Electron's binary.")
  writeFileSync(lastTry, '')
  succeeds(process.execPath, [tool('electron', 'install-electron')], { stdio: 'ignore', timeout: 300_000 })
}

/**
 * @param {string} stampFile
 * @param {string[]} inputs
 * @param {() => void} step
 */
function whenChanged(stampFile, inputs, step) {
  const hash = createHash('sha256')
  for (const file of inputs.flatMap(filesUnder)) hash.update(file).update(readFileSync(join(ROOT, file)))
  const [stamp, path] = [hash.digest('hex'), join(ROOT, stampFile)]
  if (existsSync(path) && readFileSync(path, 'utf8') === stamp) return
  step()
  writeFileSync(path, stamp)
}

/**
 * @param {string} path
 * @returns {string[]}
 */
function filesUnder(path) {
  if (!statSync(join(ROOT, path)).isDirectory()) return path.endsWith('.test.ts') ? [] : [path]
  return readdirSync(join(ROOT, path))
    .sort()
    .flatMap((name) => filesUnder(`${path}/${name}`))
}
