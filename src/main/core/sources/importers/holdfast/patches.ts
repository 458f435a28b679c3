import { guessText } from '#core/lib/documents/encoding.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import { Companion } from '../companions.ts'
import { pathSegments } from '../identity/run-folder.ts'
import type { Detected, ImportContext, IncomingTrace } from '../importer.ts'
import { gradingOfHandedIn } from './returned.ts'

const PATCH = /\.(patch|diff)$/i
export const NOT_RUN_HERE = 'A patch that was handed in, not run by Holdfast'

/** A task's id as the name of a folder or a file on any system. */
export function folderNameOf(id: string): string {
  return id.replace(/[^\p{L}\p{N}_.-]|^\.|\.$/gu, (mark) =>
    [...Buffer.from(mark)].map((byte) => `%${byte.toString(16)}`).join(''),
  )
}

/** TASK.patch, or any patch in a folder named TASK, for a repository task of the suite. It may be empty, so it is not opened as a document. */
export function handedInPatch({ path, place, options, codingTasks }: ImportContext): Detected | null {
  if (!PATCH.test(path)) return null
  const [name = '', parent = '', above = ''] = pathSegments(path).reverse()
  const idOf = (folder: string): string | undefined =>
    codingTasks().find((id) => id === folder || folderNameOf(id) === folder)
  const own = idOf(name.replace(PATCH, ''))
  const id = own ?? idOf(parent)
  if (id === undefined) {
    const refusal = new Companion(
      `It is a patch, and neither it nor its folder is named after a repository task of ${options.suite}.`,
    )
    throw Object.assign(refusal, { warnings: codingTasks().length > 0 ? [refusal.message] : [] })
  }
  const folder = own ? parent : above
  const read = async (): Promise<IncomingTrace> => {
    const patch = guessText(await place.read())
    const model = options.model ?? folder
    if (!model)
      throw new BadInput({ message: 'Nothing says which agent made it.', remedy: { code: 'name-model' } })
    const facts = { model, modelNamedBy: options.model ? 'user' : 'folder', source: NOT_RUN_HERE } as const
    return {
      task: { id },
      identity: { kind: 'keyed', key: [model, own ? null : name], record: patch },
      parts: [{ slot: 'attempt', facts, patch, grading: gradingOfHandedIn(patch) }],
    }
  }
  return { format: 'patch', entries: [{ where: 'whole file', read }] }
}
