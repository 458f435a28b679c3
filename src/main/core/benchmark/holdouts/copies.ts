import type { ReadDb } from '#core/storage/database/database.ts'
import type { TaskPacket } from '#shared/model/task.ts'
import { wordsOf } from './words.ts'

export interface Copied {
  taskRef: number
  version: number
  suite: string
  id: string
}

interface Original {
  holdout: Copied
  letters: string
  inputs: string[]
}

// A prompt at least this long is found inside a longer one, by its middle. A shorter one must be the whole prompt.
const KEY_LETTERS = 40

const middleOf = (letters: string): number => Math.max(0, (letters.length - KEY_LETTERS) >> 1)

function inputsOf({ files = [] }: Pick<TaskPacket, 'files'>): string[] {
  return files.filter(({ input, path }) => input || path.startsWith('repo/')).map(({ sha256 }) => sha256)
}

/** Finds the holdouts in use, of any suite, whose whole prompt and input files a packet holds. */
export function copyFinder(db: ReadDb): (packet: TaskPacket) => Copied[] {
  const originals = db
    .all<Copied & { prompt: string; files: string | null }>(
      `SELECT ref AS taskRef, version, suite, id, packet ->> 'prompt' AS prompt, packet -> 'files' AS files FROM current_tasks
       WHERE split = 'holdout' AND packet ->> 'prompt' != '' AND lower(trim(coalesce(retirement_status, ''))) != 'retired'`,
    )
    .map(
      ({ prompt, files, ...holdout }): Original => ({
        holdout,
        letters: wordsOf(prompt).letters,
        inputs: inputsOf({ files: JSON.parse(files ?? '[]') }),
      }),
    )
    .filter(({ letters }) => letters !== '')
  const byKey = Map.groupBy(originals, ({ letters }) =>
    letters.slice(middleOf(letters), middleOf(letters) + KEY_LETTERS),
  )

  return (packet) => {
    const { letters } = wordsOf(packet.prompt ?? '')
    const held = new Set(inputsOf(packet))
    const found = new Set<Original>()
    for (let start = 0; start <= Math.max(0, letters.length - KEY_LETTERS); start++)
      for (const each of byKey.get(letters.slice(start, start + KEY_LETTERS)) ?? [])
        if (letters.includes(each.letters) && each.inputs.every((hash) => held.has(hash))) found.add(each)
    return [...found].map(({ holdout }) => holdout)
  }
}

/** The refs of the holdouts that some public task is a copy of. */
export function copiedHoldouts(db: ReadDb): Set<number> {
  const packets = db.all<{ packet: string }>(
    "SELECT packet FROM current_tasks WHERE split = 'public' AND packet ->> 'prompt' != ''",
  )
  if (packets.length === 0) return new Set()
  const copiesIn = copyFinder(db)
  return new Set(packets.flatMap(({ packet }) => copiesIn(JSON.parse(packet)).map(({ taskRef }) => taskRef)))
}
