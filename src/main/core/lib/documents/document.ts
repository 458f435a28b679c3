import { isRecord } from '#shared/model/json.ts'
import { BadInput } from '../errors/bad-input.ts'
import { decodeText } from './decode.ts'
import { asUtf8, looksBinary } from './encoding.ts'
import { asList, type JsonList, type JsonObject, openJson, openJsonLines } from './json-document.ts'
import type { ByteSource } from './source.ts'
import { openZip, type Zip } from './zip.ts'

/** A file, opened by what it holds rather than by what it is called. */
export type Document = Zip | JsonObject | JsonList | { kind: 'delimited'; bytes: ByteSource }

/** The records of a JSON list, or a lone object, if one of the first has keys that `fit`. */
export async function recordsWith(
  document: Document,
  fit: (keys: string[]) => boolean,
): Promise<JsonList | null> {
  if (document.kind === 'object') return fit(document.keys) ? asList(document) : null
  return document.kind === 'list' && document.sample.some((each) => isRecord(each) && fit(Object.keys(each)))
    ? document
    : null
}

export async function openDocument(name: string, raw: ByteSource): Promise<Document> {
  if ((await raw.read(0, 4)).toString('hex') === '504b0304') return openZip(raw)
  const bytes = await asUtf8(raw)
  const first = await bytes.read(0, 65_536)
  const head = decodeText(first)
  const opening = head.trimStart()[0]
  if (opening === undefined) throw new BadInput('The file is empty.')
  if (head.startsWith('age-encryption.org/v1') && head.includes('-> holdfast-pack ')) {
    throw new BadInput({ message: 'It is a pack.', remedy: { code: 'open-pack' } })
  }
  if (/^\s*\{\s*"format":\s*"holdfast-identity-/.test(head))
    throw new BadInput({ message: 'It is an identity file.', remedy: { code: 'enrol-owner' } })
  if (looksBinary(head))
    throw new BadInput('It is neither text, nor a workbook, nor a zip, gzip or tar archive.')
  if (/^version https:\/\/git-lfs/.test(head)) {
    throw new BadInput('It is a Git LFS pointer, not the file itself. Run "git lfs pull" first.')
  }
  if (/\.(jsonl|ndjson)$/i.test(name) && opening !== '[') return openJsonLines(bytes)
  if ((opening === '{' || opening === '[') && !/\.[ct]sv$/i.test(name)) {
    return openJson(bytes, first.indexOf(opening), head.slice(0, head.indexOf(opening)).split('\n').length)
  }
  if (/\.(json|traj|eval)$/i.test(name))
    throw new BadInput('It is not valid JSON: it does not start with { or [.', 'line 1')
  return { kind: 'delimited', bytes }
}
