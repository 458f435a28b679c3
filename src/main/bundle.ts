import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { Ports } from '#core/storage/features/ports.ts'
import { findChromium } from './browser/find-chromium.ts'
import { printWithChromium } from './browser/print-pdf.ts'
import { findElectron } from './cli/find-electron.ts'

/** Where the build puts each piece, relative to an entry in `out/main`. */
export interface Bundle {
  worker: string
  preload: string
  renderer: string
  examples: string
  resources: string
  verifier: string
  /** The folder that holds `package.json`. */
  root: string
}

export function bundleAround(entryUrl: string): Bundle {
  const main = dirname(fileURLToPath(entryUrl))
  // A worker thread and what it reads can't be inside Electron's archive, so they are unpacked beside it.
  const unpacked = main.replace(/\bapp\.asar(?=[\\/])/, 'app.asar.unpacked')
  return {
    worker: join(unpacked, 'worker.js'),
    preload: join(main, '../preload/index.cjs'),
    renderer: join(main, '../renderer'),
    examples: join(unpacked, '../../examples'),
    resources: join(unpacked, '../../resources'),
    verifier: join(main, '../verify.html'),
    root: join(main, '../..'),
  }
}

export function portsFor({ worker, examples, resources, verifier, root }: Bundle): Ports {
  return {
    clock: () => new Date(),
    workerPath: worker,
    examples,
    resources,
    verifier,
    printPdf: printWithChromium,
    findHosts: () => ({ electron: findElectron(root), browser: findChromium() }),
  }
}
