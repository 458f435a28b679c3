import { BadInput } from '../errors/bad-input.ts'
import { decodeText } from './decode.ts'
import { LIMITS, megabytes } from './limits.ts'
import { JsonSyntaxError, parseJson } from './parse-json.ts'
import { type ByteSpan, scanContainer } from './scan-json.ts'
import { type ByteSource, chunksOf } from './source.ts'

/** One record of a list. `read` throws `BadInput` for a fault in this record alone. */
export interface DocumentRecord {
  where: string
  read(): unknown
}

/** A top-level object whose members are parsed only when asked for. */
export interface JsonObject {
  kind: 'object'
  keys: string[]
  has(key: string): boolean
  get(key: string): Promise<unknown>
  lineOf(key: string): string
  /** The elements of a member that is an array; none if it is anything else. */
  items(key: string): AsyncIterable<DocumentRecord>
  /** A member that is itself an object, as unparsed as this one. */
  child(key: string): Promise<JsonObject | null>
}

/** A top-level array, or JSON Lines. */
export interface JsonList {
  kind: 'list'
  /** The first few records that parse, for telling formats apart. */
  sample: unknown[]
  items(): AsyncIterable<DocumentRecord>
}

const SAMPLE_SIZE = 20

export async function openJson(
  bytes: ByteSource,
  start: number,
  line: number,
): Promise<JsonObject | JsonList> {
  if (await isArrayAt(bytes, start)) {
    return listOf(async function* () {
      const end = yield* arrayItems(bytes, start, line)
      await refuseTrailingText(bytes, end)
    })
  }
  const { members, last } = await membersAt(bytes, start, line)
  if (last && (await nextCharacter(bytes, last.end + 1)) === '{')
    return (await bytes.read(start, last.end - start)).includes(0x0a)
      ? listOf(() => printedObjects(bytes, start, line))
      : openJsonLines(bytes)
  if (last) await refuseTrailingText(bytes, last)
  return objectOf(bytes, members)
}

async function membersAt(
  bytes: ByteSource,
  start: number,
  line: number,
): Promise<{ members: Map<string, ByteSpan>; last?: ByteSpan }> {
  const members = new Map<string, ByteSpan>()
  let name: ByteSpan | undefined
  let last: ByteSpan | undefined
  for await (const span of scanContainer(bytes, start, line)) {
    const isEmptyObject = !last && span.start === span.end && span.endedBy === '}'
    last = span
    if (isEmptyObject) break
    if (span.start === span.end || (span.endedBy === ':') === (name !== undefined)) throw misplaced(span)
    if (name) members.set(await memberName(bytes, name), span)
    name = name ? undefined : span
  }
  return { members, last }
}

export function openJsonLines(bytes: ByteSource): Promise<JsonList> {
  return listOf(async function* () {
    for await (const { line, content } of linesOf(bytes)) {
      const text = decodeText(content).trim()
      if (text) yield { where: `line ${line}`, read: () => parseLine(text) }
    }
  })
}

/** A lone object as a list of one, which is what JSON Lines with a single line looks like. */
export async function asList(json: JsonObject | JsonList): Promise<JsonList> {
  if (json.kind === 'list') return json
  const row = Object.fromEntries(await Array.fromAsync(json.keys, async (key) => [key, await json.get(key)]))
  return listOf(async function* () {
    yield { where: 'line 1', read: () => row }
  })
}

function objectOf(bytes: ByteSource, members: Map<string, ByteSpan>): JsonObject {
  return {
    kind: 'object',
    keys: [...members.keys()],
    has: (key) => members.has(key),
    lineOf: (key) => `line ${members.get(key)?.line}`,
    async get(key) {
      const span = members.get(key)
      return span && parseSpan(bytes, span)
    },
    async child(key) {
      const span = members.get(key)
      if (!span || (await nextCharacter(bytes, span.start)) !== '{') return null
      return objectOf(bytes, (await membersAt(bytes, span.start, span.line)).members)
    },
    async *items(key) {
      const span = members.get(key)
      if (span && (await isArrayAt(bytes, span.start))) yield* arrayItems(bytes, span.start, span.line)
    },
  }
}

async function listOf(items: () => AsyncIterable<DocumentRecord>): Promise<JsonList> {
  const sample: unknown[] = []
  let firstFault: BadInput | undefined
  let seen = 0
  for await (const item of items()) {
    try {
      sample.push(item.read())
    } catch (error) {
      if (!(error instanceof BadInput)) throw error
      firstFault ??= new BadInput(error.message, item.where)
    }
    if (++seen === SAMPLE_SIZE) break
  }
  if (firstFault && sample.length === 0) throw firstFault
  return { kind: 'list', sample, items }
}

/** A syntax error ends the whole array: past it, nobody knows where one record stops and the next starts. */
async function* arrayItems(
  bytes: ByteSource,
  start: number,
  line: number,
): AsyncGenerator<DocumentRecord, ByteSpan | undefined> {
  let count = 0
  let last: ByteSpan | undefined
  for await (const span of scanContainer(bytes, start, line)) {
    last = span
    if (span.start === span.end && span.endedBy === ']' && count === 0) break
    if (span.start === span.end || span.endedBy === ':') throw misplaced(span)
    const value = await parseSpan(bytes, span)
    yield { where: `item ${++count} (line ${span.line})`, read: () => value }
  }
  return last
}

/** Indented objects one after another, as a program prints them. */
async function* printedObjects(
  bytes: ByteSource,
  first: number,
  firstLine: number,
): AsyncGenerator<DocumentRecord> {
  for (let [start, line] = [first, firstLine]; ; ) {
    const last = (await membersAt(bytes, start, line)).last as ByteSpan
    const value = await parseSpan(bytes, { ...last, start, end: last.end + 1, line })
    yield { where: `line ${line}`, read: () => value }

    const closed = last.end + 1
    if ((await nextCharacter(bytes, closed)) !== '{') return refuseTrailingText(bytes, last)
    const next = await offsetOfNext(bytes, closed)
    line += (await bytes.read(start, next - start)).filter((byte) => byte === 0x0a).length
    start = next
  }
}

async function* linesOf(bytes: ByteSource): AsyncGenerator<{ line: number; content: Buffer }> {
  let carried: Buffer[] = []
  let line = 1
  for await (const chunk of chunksOf(bytes)) {
    let from = 0
    for (let end = chunk.indexOf(0x0a); end >= 0; end = chunk.indexOf(0x0a, from)) {
      yield { line: line++, content: Buffer.concat([...carried, chunk.subarray(from, end)]) }
      carried = []
      from = end + 1
    }
    carried.push(chunk.subarray(from))
    refuseOversized(
      carried.reduce((size, piece) => size + piece.length, 0),
      line,
    )
  }
  yield { line, content: Buffer.concat(carried) }
}

function parseLine(text: string): unknown {
  try {
    return parseJson(text)
  } catch (error) {
    throw error instanceof JsonSyntaxError ? new BadInput(error.message) : error
  }
}

async function parseSpan(bytes: ByteSource, span: ByteSpan): Promise<unknown> {
  refuseOversized(span.end - span.start, span.line)
  const content = await bytes.read(span.start, span.end - span.start)
  try {
    return parseJson(decodeText(content))
  } catch (error) {
    if (!(error instanceof BadInput)) throw error
    throw new BadInput(
      error.message,
      `line ${span.line + (error instanceof JsonSyntaxError ? error.linesBefore : 0)}`,
    )
  }
}

async function memberName(bytes: ByteSource, span: ByteSpan): Promise<string> {
  const name = await parseSpan(bytes, span)
  if (typeof name !== 'string') throw misplaced(span)
  return name
}

async function isArrayAt(bytes: ByteSource, offset: number): Promise<boolean> {
  return (await bytes.read(offset, 1)).toString() === '['
}

/** Of the first byte that is not white space, or else the end. */
async function offsetOfNext(bytes: ByteSource, from: number): Promise<number> {
  let offset = from
  for await (const chunk of chunksOf(bytes, from, 4096)) {
    const index = chunk.findIndex((each) => each > 0x20)
    if (index >= 0) return offset + index
    offset += chunk.length
  }
  return offset
}

async function nextCharacter(bytes: ByteSource, offset: number): Promise<string | undefined> {
  const at = await offsetOfNext(bytes, offset)
  return at < bytes.size ? (await bytes.read(at, 1)).toString('latin1') : undefined
}

async function refuseTrailingText(bytes: ByteSource, last: ByteSpan | undefined): Promise<void> {
  if (last && (await nextCharacter(bytes, last.end + 1))) {
    throw new BadInput('It is not valid JSON: more text follows its end.', `after line ${last.line}`)
  }
}

function refuseOversized(size: number, line: number): void {
  if (size > LIMITS.recordBytes) {
    throw new BadInput(
      `One record is larger than the limit of ${megabytes(LIMITS.recordBytes)}.`,
      `line ${line}`,
    )
  }
}

function misplaced(span: ByteSpan): BadInput {
  return new BadInput(
    'It is not valid JSON: a comma, colon or value is missing or out of place.',
    `line ${span.line}`,
  )
}
