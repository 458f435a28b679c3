import { compress, decompress } from '#core/storage/database/blobs.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import type { Question } from './request.ts'
import type { Answered } from './work.ts'

/** The replies that a run has paid for and not yet stored in a trace. */
export interface Turns {
  earlier(work: string): Answered[]
  keep(tx: WriteDb, work: string, question: Question, answered: Answered): void
  forget(tx: WriteDb, work: string): void
}

export function turnsOf(db: ReadDb, run: number): Turns {
  // Most work asks once, and costs no query here.
  const begun = new Set(
    db
      .all<{ work: string }>('SELECT DISTINCT work FROM run_turns WHERE run_ref = ?', run)
      .map((row) => row.work),
  )
  return {
    earlier: (work) =>
      begun.has(work)
        ? db
            .all<{ body: Buffer }>(
              'SELECT body FROM run_turns WHERE run_ref = ? AND work = ? ORDER BY ref',
              run,
              work,
            )
            .map(({ body }) => JSON.parse(decompress(body).toString()))
        : [],
    keep(tx, work, { messages }, answered) {
      const heard = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1)
      tx.run(
        'INSERT INTO run_turns (run_ref, work, body) VALUES (?, ?, ?)',
        run,
        work,
        compress(JSON.stringify({ ...answered, heard })),
      )
      begun.add(work)
    },
    forget(tx, work) {
      if (begun.delete(work)) tx.run('DELETE FROM run_turns WHERE run_ref = ? AND work = ?', run, work)
    },
  }
}

export function forgetTurns(tx: WriteDb, run: number): void {
  tx.run('DELETE FROM run_turns WHERE run_ref = ?', run)
}
