import { type Node, parseTree } from 'jsonc-parser'
import type { Span } from '#shared/model/ledger.ts'
import type { Grading } from '#shared/model/playback.ts'
import type { Step } from '#shared/model/trace.ts'

export type Lookup =
  { kind: 'found'; value: unknown; span: Span } | { kind: 'absent'; evidence: string; span?: Span }

/** What an attempt at a coding task did. */
export interface CodeWork {
  patch: string
  grading: Grading
  /** `null` for an imported patch that came without them. */
  steps: Step<unknown>[] | null
  /** The steps that changed the workspace, where that was recorded. */
  changedAt: number[] | null
}

/** A model's output, as checks read it. */
export interface Answer {
  text: string
  work?: CodeWork
  /** The value at a path such as `steps[0].name` of the answer's JSON. An empty path is the whole of it. */
  at(path: string | undefined): Lookup
}

interface Located {
  start: number
  source: string
  tree: Node
}

export function answerOf(text: string): Answer {
  let json: Located | null | undefined
  return {
    text,
    at(path) {
      if (json === undefined) json = locateJson(text)
      if (!json) return { kind: 'absent', evidence: 'The answer holds no valid JSON.' }
      const { start, source, tree } = json
      const spanOf = ({ offset, length }: Node): Span => ({
        start: start + offset,
        end: start + offset + length,
      })
      const node = keysOf(path).reduce(childOf, tree as Node | undefined)
      if (!node)
        return { kind: 'absent', evidence: `The answer's JSON has nothing at ${path}.`, span: spanOf(tree) }
      return {
        kind: 'found',
        value: JSON.parse(source.slice(node.offset, node.offset + node.length)),
        span: spanOf(node),
      }
    },
  }
}

/** The whole answer if it is JSON; else its last fenced block that is; else one object set in prose. */
function locateJson(text: string): Located | null {
  const fenced = fencedBlocks(text)
  // A fence that only repeats a number or a word must not hide the structure that it came from.
  const isBare = ({ start, end }: Span): number => Number(!/^\s*[[{]/.test(text.slice(start, end)))
  const places = fenced.length > 0 ? fenced.reverse().sort((a, b) => isBare(a) - isBare(b)) : [inProse(text)]
  for (const { start, end } of [{ start: 0, end: text.length }, ...places]) {
    const slice = text.slice(Math.max(0, start), end)
    const source = slice.trim()
    try {
      JSON.parse(source)
      const tree = parseTree(source)
      if (tree) return { start: start + slice.length - slice.trimStart().length, source, tree }
    } catch {
      // Not JSON, or nested too deeply to walk; the next place may be.
    }
  }
  return null
}

/** Takes the text from the first brace to the last. If an array opens just before, only the whole array is accepted. */
function inProse(text: string): Span {
  const brace = text.indexOf('{')
  const before = text.slice(0, Math.max(0, brace)).trimEnd()
  return before.endsWith('[')
    ? { start: before.length - 1, end: text.lastIndexOf(']') + 1 }
    : { start: brace, end: text.lastIndexOf('}') + 1 }
}

/** The insides of the code fences that name JSON or no language. The last fence may be left open. */
function fencedBlocks(text: string): Span[] {
  const fences = [...text.matchAll(/`{3,}|~{3,}/g)].filter(
    ({ 0: fence, index }) => !isInString(text, index, index + fence.length),
  )
  return fences.flatMap(({ 0: fence, index }, order) => {
    const start = index + fence.length
    const language = /^[ \t]*([a-z][\w+#-]*)?/i.exec(text.slice(start, start + 40))
    if (order % 2 === 1 || !/^(json\w?)?$/i.test(language?.[1] ?? '')) return []
    return [{ start: start + (language?.[0].length ?? 0), end: fences[order + 1]?.index ?? text.length }]
  })
}

/** Backticks between two quotes on one line are part of a JSON string, not a fence. */
function isInString(text: string, start: number, end: number): boolean {
  const before =
    text
      .slice(Math.max(0, start - 2000), start)
      .split('\n')
      .at(-1) ?? ''
  const quotes = before.replace(/\\./g, '').split('"').length - 1
  return quotes % 2 === 1 && /^[^\n]*"/.test(text.slice(end, end + 2000))
}

function keysOf(path = ''): string[] {
  const keys = path.replace(/^\$(?=$|[.[])/, '').matchAll(/\["([^"]*)"\]|\[(\d+)\]|([^.[\]]+)/g)
  return [...keys].map(([, quoted, index, name]) => quoted ?? index ?? name ?? '')
}

function childOf(node: Node | undefined, key: string): Node | undefined {
  if (node?.type === 'array') return /^\d+$/.test(key) ? node.children?.[Number(key)] : undefined
  // Of two members with one name the last counts, as it does for JSON.parse.
  return node?.type === 'object'
    ? node.children?.findLast((member) => member.children?.[0]?.value === key)?.children?.[1]
    : undefined
}
