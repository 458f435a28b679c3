import { isAbsolute } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { imagesIn, type Part } from '#core/benchmark/traces/part.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'

/** What any reading of a record agrees on. A zero is left out, since some harnesses write it for "unknown". */
function piecesOf({ facts, output, patch, ledger }: Part): unknown[] {
  const { createdAt, runSeed, epoch, latencyMs, costUsd, inputTokens } = facts
  const result = ledger && JSON.stringify([ledger.verdict, ledger.rows.map(({ earned }) => earned)])
  return [
    output,
    patch,
    result,
    createdAt,
    runSeed,
    epoch,
    ...[latencyMs, costUsd, inputTokens].map((each) => each || undefined),
  ]
}

/**
 * Whether a part may have been read from the same record as a stored one. It is for parts of vault format 15, which
 * kept no digest of their records.
 */
export function agreesWith(stored: Part, part: Part): boolean {
  const pieces = piecesOf(part)
  return (
    stored.facts.model?.toLowerCase() === part.facts.model?.toLowerCase() &&
    piecesOf(stored).every((piece, index) => piece === undefined || piece === pieces[index]) &&
    Object.entries(stored.metadata ?? {}).every(([name, value]) =>
      isDeepStrictEqual(value, part.metadata?.[name] ?? value),
    )
  )
}

/** Whether a part lacks something that the stored one has, as when a file comes again without its folder or options. */
export function isPoorerThan(stored: Part, part: Part): boolean {
  const pieces = piecesOf(part)
  const pictures = (each: Part): number => imagesIn(each).filter(({ kind }) => kind === 'stored').length
  return (
    piecesOf(stored).some((piece, index) => piece !== undefined && pieces[index] === undefined) ||
    (part.steps?.count ?? 0) < (stored.steps?.count ?? 0) ||
    pictures(part) < pictures(stored)
  )
}

/** Whether grades, notes and scores of the one hold for the other. */
export function isSameAnswer(stored: Part, part: Part): boolean {
  return (
    stored.output === part.output &&
    stored.patch === part.patch &&
    stored.steps?.digest === part.steps?.digest
  )
}

/** A browser gives only the end of a path: a file's name, or the folder that was picked. */
export function isSamePath(one: string, other: string): boolean {
  const [short = '', long = ''] = [one, other]
    .map((path) => path.replaceAll('\\', '/'))
    .sort((a, b) => a.length - b.length)
  return short !== '' && (long === short || (!isAbsolute(short) && long.endsWith(`/${short}`)))
}

/** Something about a whole file that only the user can settle. It rejects the file, and not one record. */
export class Unclear extends BadInput {
  constructor(message: string, code: 'replace-or-add' | 'name-run-model', where = 'whole file') {
    super({ message, remedy: { code } }, where)
  }
}
