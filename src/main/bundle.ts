import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { printWithChromium } from './browser/print-pdf.ts'
import type { Ports } from './core/index.ts'

/** Where the build puts each piece, relative to an entry in `out/main`. */
export interface Bundle {
  worker: string
  preload: string
  renderer: string
  examples: string
  verifier: string
  /** The folder that holds `package.json`. */
  root: string
}

export function bundleAround(entryUrl: string): Bundle {
  const main = dirname(fileURLToPath(entryUrl))
  return {
    // A worker thread can't be started from inside Electron's archive, so its bundle is unpacked beside it.
    worker: join(main, 'worker.js').replace(/\bapp\.asar(?=[\\/])/, 'app.asar.unpacked'),
    preload: join(main, '../preload/index.cjs'),
    renderer: join(main, '../renderer'),
    examples: join(main, '../../examples'),
    verifier: join(main, '../verify.html'),
    root: join(main, '../..'),
  }
}

export function portsFor({ worker, examples, verifier }: Bundle): Ports {
  return { clock: () => new Date(), workerPath: worker, examples, verifier, printPdf: printWithChromium }
}
