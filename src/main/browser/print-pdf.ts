import { execFile } from 'node:child_process'
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import { HoldfastError } from '#shared/api/result.ts'
import { OFFLINE_FLAGS, ROOT_FLAGS } from './app-window.ts'
import { findChromium, sharedFolderOf } from './find-chromium.ts'

const PATIENCE_MS = 60_000
const INSTEAD = 'or print brief.html from any browser'

/** Only for a page that has passed the holdout gate, since it lies in a private temporary folder meanwhile. */
export async function printWithChromium(html: string): Promise<Uint8Array> {
  const chromium = findChromium()
  if (!chromium)
    throw new HoldfastError(
      'bad-input',
      `A PDF needs Chrome, Chromium or Edge. Install one, name it in HOLDFAST_CHROMIUM, ${INSTEAD}.`,
    )
  const folder = await mkdtemp(join(sharedFolderOf(chromium), 'holdfast-print-'))
  const page = join(folder, 'brief.html')
  const pdf = join(folder, 'brief.pdf')
  try {
    await writeFile(page, html)
    const flags = [
      '--headless',
      '--no-pdf-header-footer',
      `--print-to-pdf=${pdf}`,
      `--user-data-dir=${join(folder, 'profile')}`,
    ]
    await promisify(execFile)(
      chromium,
      [...flags, ...OFFLINE_FLAGS, ...ROOT_FLAGS, pathToFileURL(page).href],
      {
        timeout: PATIENCE_MS,
      },
    )
    return await readFile(pdf)
  } catch {
    throw new HoldfastError(
      'bad-input',
      `${chromium} did not print the PDF. Name another browser in HOLDFAST_CHROMIUM, ${INSTEAD}.`,
    )
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 5 })
  }
}
