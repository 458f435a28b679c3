// The other tools that `npm run test:peers` checks Holdfast against, each in an environment of its own.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { installFromCondaForge, npm, onPath, say, stop, succeeds, TOOLCHAIN } from './processes.js'

const PYTHON = {
  inspect: [
    'inspect-ai==0.3.299',
    'inspect-scout==0.7.1',
    'openai==3.76.1',
    'anthropic==2.25.0',
    'google-genai==3.12.0',
  ],
  harbor: ['harbor==0.26.0'],
  swe: ['mini-swe-agent==2.4.6', 'swebench==5.0.2', 'litellm==1.115.1', 'opentelemetry-sdk==1.36.0'],
  'lm-eval': ['lm-eval[api]==0.4.13'],
}
const NODE = ['@anthropic-ai/claude-code@2.1.358', '@openai/codex@0.177.4', 'promptfoo@0.126.0']

/**
 * Where a peer's programs are.
 * @param {string} name
 */
export function binOf(name) {
  return join(TOOLCHAIN, 'peers', name, name === 'node' ? 'node_modules/.bin' : 'bin')
}

/** @param {keyof typeof PYTHON} name */
export function ensurePythonPeer(name) {
  installOnce(name, PYTHON[name], (folder) => {
    const { uv, python } = ensureUv()
    return (
      succeeds(uv, ['venv', '--quiet', '--python', python, folder]) &&
      succeeds(uv, ['pip', 'install', '--quiet', '--python', folder, ...PYTHON[name]])
    )
  })
}

/** @param {string} name Of a package. */
export function versionOfPeer(name) {
  return Object.values(PYTHON)
    .flat()
    .find((each) => each.startsWith(`${name}==`))
    ?.slice(name.length + 2)
}

export function ensurePeers() {
  for (const name of Object.keys(PYTHON)) ensurePythonPeer(/** @type {keyof typeof PYTHON} */ (name))
  installOnce('node', NODE, (folder) => {
    mkdirSync(folder, { recursive: true })
    writeFileSync(join(folder, 'package.json'), '{ "private": true }\n')
    return npm(['install', '--prefix', folder, '--save-exact', ...NODE], { cwd: folder })
  })
}

/**
 * @param {string} name
 * @param {string[]} packages
 * @param {(folder: string) => boolean} install
 */
function installOnce(name, packages, install) {
  const folder = join(TOOLCHAIN, 'peers', name)
  const stamp = join(folder, '.installed')
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === packages.join(' ')) return
  say(`Installing ${packages.join(', ')} into .toolchain.`)
  rmSync(folder, { recursive: true, force: true })
  if (!install(folder)) stop(`${packages[0]} could not be installed.`)
  writeFileSync(stamp, packages.join(' '))
}

/** From conda-forge, or else the user's own uv, which fetches a Python itself. */
function ensureUv() {
  const [uv, python] = [fromCondaForge('uv', 'uv'), fromCondaForge('python=3.12', 'python')]
  return {
    uv: uv ?? onPath('uv')[0] ?? stop('The peer tests need uv, micromamba, mamba or conda on the PATH.'),
    python: python ?? '3.12',
  }
}

/**
 * @param {string} spec
 * @param {string} program
 */
function fromCondaForge(spec, program) {
  const prefix = join(TOOLCHAIN, program)
  const path = join(prefix, 'bin', program)
  return existsSync(path) || installFromCondaForge(spec, prefix) ? path : undefined
}
