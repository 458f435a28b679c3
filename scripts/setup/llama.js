import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { onPath, ROOT, say, succeeds, TOOLCHAIN } from './processes.js'

/** A model with random weights, kept beside the checkout and read in place. */
export const TINY_MODEL = join(ROOT, '../shared/models/tiny-random.gguf')
const PREFIX = join(TOOLCHAIN, 'llama')
const INSTALLED = [join(PREFIX, 'bin/llama-server'), join(PREFIX, 'Library/bin/llama-server.exe')]

/**
 * llama.cpp's server, without installing it.
 * @returns {string | undefined}
 */
export function findLlamaServer() {
  return [...INSTALLED.filter(existsSync), ...onPath('llama-server')][0]
}

/** @returns {string | undefined} */
export function ensureLlamaServer() {
  if (!existsSync(TINY_MODEL)) return doWithout(`There is no model at ${TINY_MODEL}`)
  return findLlamaServer() ?? fromCondaForge()
}

function fromCondaForge() {
  const [conda] = ['micromamba', 'mamba', 'conda'].flatMap(onPath)
  if (!conda) return doWithout('llama-server is not on the PATH, and neither is micromamba, mamba or conda')
  say('Installing llama.cpp from conda-forge into .toolchain.')
  rmSync(PREFIX, { recursive: true, force: true })
  const installed = succeeds(conda, [
    'create',
    '--yes',
    '--quiet',
    '--prefix',
    PREFIX,
    '--override-channels',
    '--channel',
    'conda-forge',
    'llama.cpp=*=cpu*',
  ])
  // Half an installation would be taken for a whole one next time.
  if (!installed) rmSync(PREFIX, { recursive: true, force: true })
  return findLlamaServer() ?? doWithout('llama.cpp could not be installed')
}

/**
 * @param {string} reason
 * @returns {undefined}
 */
function doWithout(reason) {
  say(`${reason}, so the tests against a real inference server cannot run.`)
}
