import { type Node, parseTree } from 'jsonc-parser'
import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml'
import { guessText } from '#core/lib/documents/encoding.ts'
import { parseJson } from '#core/lib/documents/parse-json.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import { messageOf } from '#shared/api/result.ts'
import { isRecord } from '#shared/model/json.ts'
import type { Flaw } from '../mistakes.ts'

/** One task or suite as its author wrote it. */
export interface WrittenDocument {
  file: string
  value: unknown
  lineOf(path: Flaw['path']): number
}

// Unquoted, YAML would read version 1.10 as 1.1 and the answer 007 as 7.
const TEXT_FIELDS =
  /^(id|version|title|publicTitle|prompt|expectedOutput|answer|pattern|path|revision|replaces|sha256|value)$/

// Inside a JSON value or schema, a number means a number.
const holdsJson = (type: unknown): boolean => type === 'json-equals' || type === 'json-schema'

export function textOf(bytes: Buffer): string {
  return guessText(bytes).replace(/\r\n?/g, '\n')
}

/** One row of tasks.jsonl. As in YAML, the answer 12.50 stays as it was typed. */
export function jsonSource(file: string, text: string, line: number): WrittenDocument {
  const value = parseJson(text)
  const keepTyped = (node: Node | undefined, parsed: unknown): void => {
    if (Array.isArray(parsed))
      for (const [index, item] of parsed.entries()) keepTyped(node?.children?.[index], item)
    if (!isRecord(parsed) || holdsJson(parsed.type)) return
    for (const { children: [key, member] = [] } of node?.children ?? []) {
      const name = String(key?.value)
      if (member?.type === 'number' && TEXT_FIELDS.test(name))
        parsed[name] = text.slice(member.offset, member.offset + member.length)
      else if (Object.hasOwn(parsed, name)) keepTyped(member, parsed[name])
    }
  }
  keepTyped(parseTree(text), value)
  return { file, value, lineOf: () => line }
}

export function yamlSource(file: string, text: string): WrittenDocument {
  const lineCounter = new LineCounter()
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true })
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line
  const [error] = document.errors
  if (error) {
    const cause = /:\u00A0/.test(text) ? '. A colon is followed by a no-break space; type a plain one' : ''
    throw new BadInput(`It is not valid YAML: ${error.message}${cause}`, String(lineAt(error.pos[0])))
  }
  if (!document.contents) throw new BadInput('It is empty', '1')
  visit(document, {
    Map(_, map) {
      if (holdsJson(map.get('type'))) return visit.SKIP
      for (const { key, value } of map.items) {
        const isTyped =
          isScalar(value) && (typeof value.value === 'number' || typeof value.value === 'boolean')
        if (isTyped && isScalar(key) && TEXT_FIELDS.test(String(key.value))) value.value = value.source
      }
      return undefined
    },
  })
  let value: unknown
  try {
    value = parseJson(JSON.stringify(document.toJS()))
  } catch (fault) {
    throw new BadInput(`It cannot be read: ${messageOf(fault).split('\n')[0]}`, '1')
  }
  return {
    file,
    value,
    lineOf(path) {
      // The deepest part of the path that exists: a missing field is reported at the thing that lacks it.
      let [node, offset]: [unknown, number] = [document.contents, document.contents?.range[0] ?? 0]
      for (const key of path) {
        const pair = isMap(node)
          ? node.items.find((each) => isScalar(each.key) && String(each.key.value) === key)
          : undefined
        const marker = isSeq(node) ? node.items[Number(key)] : pair?.key
        if (!isNode(marker)) break
        node = pair ? pair.value : marker
        offset = marker.range?.[0] ?? offset
      }
      return lineAt(offset)
    },
  }
}
