import { decodeText } from '#core/lib/documents/decode.ts'
import { listOf, recordOf } from '#core/lib/documents/loose.ts'
import { parseJson } from '#core/lib/documents/parse-json.ts'
import type { Zip } from '#core/lib/documents/zip.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'

export interface ArchivedSample {
  where: string
  read(): Promise<unknown>
}

// A sample's id may hold slashes, so its end is known by the epoch.
const WHOLE_SAMPLE = /^samples\/.+_epoch_\d+\.json$/s
const CHUNKED_MEMBER = /^(samples\/.+_epoch_\d+\/)(sample\.json|(?:messages|events|attachments)\/\d+\.json)$/s

export async function readMember(zip: Zip, name: string): Promise<unknown> {
  const text = decodeText(await zip.read(name))
  try {
    return parseJson(text)
  } catch (error) {
    throw error instanceof BadInput
      ? new BadInput(error.message, [name, error.where].filter(Boolean).join(', '))
      : error
  }
}

/** The samples of an `.eval` log, whether each is one member or a folder of chunks. */
export function* archivedSamples(zip: Zip): Generator<ArchivedSample> {
  const chunked = Map.groupBy(
    zip.names.filter((name) => CHUNKED_MEMBER.test(name)),
    (name) => CHUNKED_MEMBER.exec(name)?.[1],
  )
  for (const name of zip.names) {
    const [, folder, member] = CHUNKED_MEMBER.exec(name) ?? []
    if (WHOLE_SAMPLE.test(name)) yield { where: name, read: () => readMember(zip, name) }
    else if (folder && member === 'sample.json')
      yield { where: folder, read: () => assemble(zip, folder, chunked.get(folder) ?? []) }
  }
}

async function assemble(zip: Zip, folder: string, members: string[]): Promise<unknown> {
  const sample = recordOf(await readMember(zip, `${folder}sample.json`))
  const messages = await joinChunks(zip, `${folder}messages/`, members)
  const metadata = `${folder}metadata.json`
  return {
    ...sample,
    metadata: zip.has(metadata) ? await readMember(zip, metadata) : sample.metadata,
    messages: listOf(sample.message_refs).flatMap((range) => {
      const [start, end] = listOf(range).map(Number)
      if (!(Number(end) <= messages.length))
        throw new BadInput('The sample refers to messages that the log lacks.')
      return messages.slice(start, end)
    }),
    events: await joinChunks(zip, `${folder}events/`, members),
    attachments: { ...(await joinChunks(zip, `${folder}attachments/`, members)) },
  }
}

/** Each chunk is named after the index of its first item. */
async function joinChunks(zip: Zip, prefix: string, members: string[]): Promise<unknown[]> {
  const startOf = (name: string): number => Number.parseInt(name.slice(prefix.length), 10)
  const items: unknown[] = []
  for (const name of members
    .filter((each) => each.startsWith(prefix))
    .sort((a, b) => startOf(a) - startOf(b))) {
    if (startOf(name) !== items.length) throw new BadInput('The chunk before this one is missing.', name)
    for (const item of listOf(await readMember(zip, name))) items.push(item)
  }
  return items
}
