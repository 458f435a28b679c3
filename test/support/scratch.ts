import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'

const cleanups: (() => unknown)[] = []

export function afterTest(cleanup: () => unknown) {
  cleanups.push(cleanup)
}

export async function cleanUp() {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup()
}

/** A temporary folder holding `files`. An object is written as JSON. */
export function scratch(files: Record<string, unknown> = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'holdfast-test-')))
  afterTest(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }))
  writeFiles(folder, files)
  return folder
}

export function writeFiles(folder: string, files: Record<string, unknown>) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(
      join(folder, name),
      typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 1),
    )
  }
}

export function filesIn(folder: string) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
}

/** The files under a folder that hold any of the texts, in UTF-8 or in the UTF-16 that browsers store. */
export function filesHolding(folder: string, texts: string[]) {
  const needles = texts.flatMap((text) => [Buffer.from(text), Buffer.from(text, 'utf16le')])
  return filesIn(folder).filter((file) => {
    try {
      const content = readFileSync(file)
      return needles.some((needle) => content.includes(needle))
    } catch (error) {
      if (error.code === 'ENOENT') return false
      throw error
    }
  })
}
