import { BadInput } from '../errors/bad-input.ts'
import { LIMITS } from './limits.ts'
import { tooDeep } from './parse-json.ts'
import { type ByteSource, chunksOf } from './source.ts'

// Finds where the children of one JSON object or array lie, without parsing them, so that a log of any
// size is read one sample at a time. Streaming parsers refuse bare NaN, and are far slower than JSON.parse.

export interface ByteSpan {
  start: number
  end: number
  /** The line of the span's first byte. */
  line: number
  /** The delimiter that ended it: `,`, `:`, or the container's closing bracket. */
  endedBy: string
}

const QUOTE = 0x22
const COMMA = 0x2c
const COLON = 0x3a
const NEWLINE = 0x0a
const SPACE = 0x20
const OPEN_ARRAY = 0x5b
const CLOSE_ARRAY = 0x5d
const OPEN_OBJECT = 0x7b
const CLOSE_OBJECT = 0x7d

const bytesIn = (text: string): Uint8Array =>
  Uint8Array.from({ length: 256 }, (_, byte) => Number(text.includes(String.fromCharCode(byte))))
// The only bytes that matter within a child, and within a string.
const IN_CHILD = bytesIn('"[]{}\n')
const IN_STRING = bytesIn('"\\\n')

interface State {
  line: number
  /** The closing bracket that each open container awaits. */
  open: number[]
  inString: boolean
  escaped: boolean
  /** The first byte of the current span that isn't white space, or -1. */
  start: number
  startLine: number
}

/** `start` is the offset of the container's opening bracket. A span is empty where a value is missing. */
export async function* scanContainer(
  bytes: ByteSource,
  start: number,
  line: number,
): AsyncGenerator<ByteSpan> {
  const state: State = { line, open: [], inString: false, escaped: false, start: -1, startLine: line }
  let offset = start
  for await (const chunk of chunksOf(bytes, start)) {
    yield* scanChunk(chunk, offset, state)
    if (state.open.length === 0) return
    offset += chunk.length
  }
  throw new BadInput('The JSON stops before its end: the file may have been cut short.', `line ${state.line}`)
}

function scanChunk(chunk: Buffer, offset: number, state: State): ByteSpan[] {
  const spans: ByteSpan[] = []
  const { open } = state
  for (let at = state.inString ? skipString(chunk, 0, state) : 0; at < chunk.length; at++) {
    if (open.length > 1) at = nextOf(IN_CHILD, chunk, at)
    const byte = chunk[at] ?? SPACE
    if (byte <= SPACE) {
      if (byte === NEWLINE) state.line++
      continue
    }
    const closes = byte === CLOSE_ARRAY || byte === CLOSE_OBJECT
    if (open.length === 1 && (closes || byte === COMMA || byte === COLON)) {
      const [start, line] = state.start < 0 ? [offset + at, state.line] : [state.start, state.startLine]
      spans.push({ start, end: offset + at, line, endedBy: String.fromCharCode(byte) })
      state.start = -1
    } else if (open.length === 1 && state.start < 0) {
      state.start = offset + at
      state.startLine = state.line
    }
    if (byte === QUOTE) {
      at = skipString(chunk, at + 1, state) - 1
    } else if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) {
      if (open.push(byte === OPEN_ARRAY ? CLOSE_ARRAY : CLOSE_OBJECT) > LIMITS.nesting)
        throw tooDeep(`line ${state.line}`)
    } else if (closes) {
      if (open.pop() !== byte)
        throw new BadInput('It is not valid JSON: a bracket does not match.', `line ${state.line}`)
      if (open.length === 0) break
    }
  }
  return spans
}

/** Returns the index after the closing quote, or the chunk's length if the string goes on. */
function skipString(chunk: Buffer, from: number, state: State): number {
  let at = nextOf(IN_STRING, chunk, from + Number(state.escaped))
  while (at < chunk.length) {
    const byte = chunk[at]
    if (byte === QUOTE) {
      state.inString = state.escaped = false
      return at + 1
    }
    if (byte === NEWLINE)
      throw new BadInput('It is not valid JSON: a string is not closed.', `line ${state.line}`)
    at = nextOf(IN_STRING, chunk, at + 2)
  }
  state.inString = true
  state.escaped = at > chunk.length
  return chunk.length
}

function nextOf(wanted: Uint8Array, chunk: Buffer, from: number): number {
  const end = chunk.length
  let at = from
  while (at < end && wanted[chunk[at] as number] === 0) at++
  return at
}
