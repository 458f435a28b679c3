import { lstatSync, mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join, posix } from 'node:path'
import { z } from 'zod'
import { CheckFault } from '#core/benchmark/scoring/check-type.ts'
import { withinTimeLimit } from '#core/benchmark/scoring/time-limit.ts'
import { systemCode } from '#core/lib/errors/failure.ts'
import { isText, textIn } from '#core/lib/patches/patch.ts'
import { foldersOf, isPlainPath, readInside, type Tree, type TreeFile } from '#core/lib/patches/tree.ts'
import { counted } from '#shared/text/display.ts'
import { shortened } from '../shorten.ts'
import { defineTool, type Tool, type ToolResult } from './tool.ts'
import type { Snapshots } from './workspace.ts'

// These tools run outside the sandbox, on a folder that untrusted code has changed, so none follows a link out of it.
// No command is running meanwhile, so the folder can't change under them.

const LARGEST_FILE = 32 * 2 ** 20
const LINES_READ = 1000
const MATCHES_SHOWN = 100
const OUTSIDE: ToolResult = { failure: 'Give a path inside the workspace, relative to its top.' }
// These errors are the model's doing. Any other, such as a full disk, is not.
const PATH_FAULTS = ['EACCES', 'EPERM', 'EISDIR', 'ENOTDIR', 'EEXIST', 'ENAMETOOLONG']

export function fileTools(folder: string, snapshots: Snapshots): Tool[] {
  const under = (typed = '.'): Tree => {
    const path = normal(typed)
    return new Map(
      snapshots
        .take()
        .entries()
        .filter(([each]) => path === '.' || `${each}/`.startsWith(`${path}/`)),
    )
  }
  const somewhere = z.string().optional().describe('A folder or file; the whole workspace if left out')
  return [
    defineTool({
      name: 'list',
      description: 'Lists the files in the workspace.',
      input: z.object({ path: somewhere }),
      use({ path }) {
        const files = [...under(path).keys()]
        return files.length > 0 || !path
          ? { text: shortened(files.join('\n'), 1000) || 'No files.' }
          : { failure: `There is no file in ${path}.` }
      },
    }),
    defineTool({
      name: 'read',
      description: `Shows a text file, up to ${LINES_READ} lines at a time.`,
      input: z.object({
        path: z.string(),
        from: z.number().optional().describe('The first line, counted from 1'),
      }),
      use: ({ path, from = 1 }) => read(folder, normal(path), Math.max(1, Math.floor(from))),
    }),
    defineTool({
      name: 'search',
      description: 'Finds the lines that match a JavaScript regular expression.',
      input: z.object({ pattern: z.string(), path: somewhere }),
      use: ({ pattern, path }) => search(under(path), pattern),
    }),
    defineTool({
      name: 'edit',
      description:
        'Replaces old, which must occur once in the file, with new. Without old, it writes new as the whole file.',
      input: z.object({ path: z.string(), old: z.string().optional(), new: z.string() }),
      use({ path, old, new: text }) {
        snapshots.markEdited(normal(path))
        try {
          return edit(folder, normal(path), old, text)
        } catch (error) {
          if (!PATH_FAULTS.includes(systemCode(error) ?? '')) throw error
          return { failure: `${path} cannot be written (${systemCode(error)}).` }
        }
      },
    }),
  ]
}

function normal(path: string): string {
  return posix.normalize(path).replace(/(.)\/$/, '$1')
}

function textOf(folder: string, path: string): string | null {
  const entry = readInside(folder, path, LARGEST_FILE)
  return entry && textIn(entry)
}

function read(folder: string, path: string, from: number): ToolResult {
  if (!isPlainPath(path)) return OUTSIDE
  const lines = textOf(folder, path)?.split('\n')
  if (!lines) return { failure: `There is no text file at ${path}.` }
  const next = from + LINES_READ
  const more = next <= lines.length ? `\n[Read on from line ${next}, of ${lines.length}.]` : ''
  return { text: shortened(lines.slice(from - 1, next - 1).join('\n'), LINES_READ, 2000) + more }
}

function search(tree: Tree, pattern: string): ToolResult {
  try {
    const expression = new RegExp(pattern)
    const found = withinTimeLimit('The search', () =>
      [...tree].flatMap(([path, entry]) =>
        (textIn(entry)?.split('\n') ?? []).flatMap((line, index) =>
          expression.test(line) ? [`${path}:${index + 1}: ${line}`] : [],
        ),
      ),
    )
    return { text: shortened(found.join('\n'), MATCHES_SHOWN) || 'No matches.' }
  } catch (error) {
    if (error instanceof CheckFault)
      return { failure: 'The search took too long. Simplify the pattern, or name a folder.' }
    if (error instanceof SyntaxError)
      return { failure: 'The pattern is not a JavaScript regular expression.' }
    throw error
  }
}

function edit(folder: string, path: string, old: string | undefined, text: string): ToolResult {
  if (!isPlainPath(path)) return OUTSIDE
  const kinds = ['', ...foldersOf(path), path].map((each) =>
    lstatSync(join(folder, each), { throwIfNoEntry: false }),
  )
  if (kinds.some((stats) => stats && !stats.isDirectory() && !stats.isFile()))
    return { failure: `${path} is behind a link, or is not a regular file.` }
  // A model can't see line ends or a byte-order mark, so a file keeps its own.
  const before = textOf(folder, path)
  const isWindows = before?.includes('\r\n') && !/(?<!\r)\n/.test(before)
  const fitted = (written: string): string => (isWindows ? written.replace(/\r?\n/g, '\r\n') : written)
  let content = before?.startsWith('\uFEFF') ? fitted(text).replace(/^\uFEFF?/, '\uFEFF') : fitted(text)
  if (old) {
    const pieces = before?.split(fitted(old))
    if (!pieces) return { failure: `There is no text file at ${path}.` }
    if (pieces.length !== 2)
      return { failure: `The old text occurs ${counted(pieces.length - 1, 'time')} in ${path}, not once.` }
    content = pieces.join(fitted(text))
  }
  mkdirSync(dirname(join(folder, path)), { recursive: true })
  const isSingleByte = before !== null && !isText(readInside(folder, path, LARGEST_FILE) as TreeFile)
  writeFileSync(join(folder, path), isSingleByte ? asSingleBytes(content) : content)
  return { text: `${old ? 'Edited' : 'Wrote'} ${path}.` }
}

/** A character that the file's encoding lacks is written in UTF-8, and the file's other bytes stay as they are. */
function asSingleBytes(text: string): Buffer {
  return Buffer.from(
    text.replace(/[\u0100-\u{10ffff}]+/gu, (wide) => Buffer.from(wide).toString('latin1')),
    'latin1',
  )
}
