import type { RootContent } from 'hast'
import { refractor } from 'refractor'
import docker from 'refractor/docker'
import toml from 'refractor/toml'
import tsx from 'refractor/tsx'
import type { Span } from '#shared/model/ledger.ts'
import type { ChangedFile, DiffLine } from './patch-files.ts'

for (const language of [docker, toml, tsx]) refractor.register(language)

export interface Token extends Span {
  type: string
}

// Endings that are not already the name or alias of a language.
const LANGUAGES = new Map(
  Object.entries({
    c: ['h'],
    cpp: ['cc', 'cxx', 'hpp', 'hh'],
    ini: ['cfg', 'conf'],
    javascript: ['mjs', 'cjs'],
    markup: ['htm', 'vue', 'svelte'],
    perl: ['pl', 'pm'],
    python: ['pyi', 'pyx'],
    rust: ['rs'],
    typescript: ['mts', 'cts'],
  }).flatMap(([language, endings]) => endings.map((ending) => [ending, language] as const)),
)

// Lines are coloured a block at a time, as they come into view. Minified code stays plain.
const BLOCK_LINES = 200
const LONGEST_COLOURED = 1000

const known = new WeakMap<DiffLine, Token[]>()

export function tokensOf({ path, lines }: ChangedFile, index: number): Token[] {
  const line = lines[index]
  const ending = path.toLowerCase().split(/[./]/).at(-1) ?? ''
  const language = LANGUAGES.get(ending) ?? ending
  if (!line || line.kind === 'hunk' || line.kind === 'raw' || !refractor.registered(language)) return []
  if (!known.has(line)) {
    const block = blockAround(lines, index)
    for (const side of ['old', 'new'] as const) {
      colour(
        block.filter((each) => each[side] !== null),
        language,
      )
    }
  }
  return known.get(line) ?? []
}

function blockAround(lines: DiffLine[], index: number): DiffLine[] {
  const first = index - (index % BLOCK_LINES)
  let start = index
  let end = index
  while (start > first && lines[start - 1]?.kind !== 'hunk') start--
  while (end < Math.min(lines.length, first + BLOCK_LINES) && lines[end]?.kind !== 'hunk') end++
  return lines.slice(start, end)
}

/** One side's lines are read together, so that a string or comment of several lines is known as one. */
function colour(lines: DiffLine[], language: string): void {
  const tokens = lines.map((): Token[] => [])
  let row = 0
  let column = 0
  const visit = (node: RootContent, type: string | undefined): void => {
    if (node.type === 'element') {
      for (const child of node.children) visit(child, (node.properties.className as string[])[1])
    } else if (node.type === 'text') {
      for (const [number, piece] of node.value.split('\n').entries()) {
        if (number > 0) [row, column] = [row + 1, 0]
        if (type && piece) tokens[row]?.push({ type, start: column, end: column + piece.length })
        column += piece.length
      }
    }
  }
  const code = lines.map(({ text }) => (text.length > LONGEST_COLOURED ? '' : text)).join('\n')
  for (const node of refractor.highlight(code, language).children) visit(node, undefined)
  for (const [number, line] of lines.entries()) known.set(line, tokens[number] ?? [])
}
