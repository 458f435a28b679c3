import { stringify } from 'yaml'
import type { TaskPacket } from '#shared/model/task.ts'
import { copiesOf, type Layout, notRunnable } from './layout.ts'

// A name that every system takes for a folder, and that `suite add` reads back as the same id.
const FOLDER_NAME =
  /^(?!(con|prn|aux|nul|com\d|lpt\d)(\.|$))[^.\s<>:"/\\|?*]([^<>:"/\\|?*]{0,100}[^.\s<>:"/\\|?*])?$/i

/** What `suite add` reads, back to the same versions. */
export const suiteFolder: Layout = {
  obstacle: (packet) => notRunnable({ ...packet, retirementStatus: undefined }),
  *files(db, suite, tasks) {
    yield { path: 'suite.yaml', content: stringify(suite, { lineWidth: 0 }) }
    const listed = [] as string[]
    const taken = new Set<string>()
    for (const { id, packet } of tasks) {
      const fields = { ...packet, files: namedFiles(packet) }
      // Two ids may differ only in case, which not every system tells apart.
      const hasFolder = FOLDER_NAME.test(id) && !taken.has(id.toLowerCase())
      taken.add(id.toLowerCase())
      if (hasFolder)
        yield {
          path: `tasks/${id}/task.yaml`,
          content: stringify(fields, { lineWidth: 0, aliasDuplicateObjects: false }),
        }
      else listed.push(`${JSON.stringify({ id, ...fields })}\n`)
      yield* copiesOf(db, packet.files ?? [], (path) => (hasFolder ? `tasks/${id}/${path}` : path))
    }
    if (listed.length > 0) yield { path: 'tasks.jsonl', content: listed.join('') }
  },
}

/** A task names its inputs, and the rest are found beside it, in order. A coding task's repository needs no naming. */
function namedFiles({ files = [], coding }: TaskPacket): string[] | undefined {
  const isFound = (index: number): boolean => {
    const { path, input } = files[index] as (typeof files)[number]
    const next = files[index + 1]
    return input === (coding !== undefined && path.startsWith('repo/')) && (!next || path < next.path)
  }
  const named = files
    .slice(0, files.findLastIndex((_, index) => !isFound(index)) + 1)
    .filter(({ input }) => input)
  return named.length > 0 ? named.map(({ path }) => path) : undefined
}
