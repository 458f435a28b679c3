import { fold } from '#core/benchmark/traces/fold.ts'
import type { PreparedPart } from '#core/benchmark/traces/part.ts'
import { partsOf, type StoredPart } from '#core/benchmark/traces/parts.ts'
import type { RunFolder } from '#core/benchmark/traces/store.ts'
import type { ReadDb } from '#core/storage/database/database.ts'

export interface Sibling {
  ref: number
  path: string
  parts: StoredPart[]
}

/** The traces of one task that came from run folders of this name, newest first. */
export function siblingsOf(db: ReadDb, taskRef: number, run: RunFolder, importRef: number): Sibling[] {
  return db
    .all<{ ref: number; path: string }>(
      "SELECT ref, run_path AS path FROM traces WHERE task_ref = ? AND run_name = ? AND suite != '' ORDER BY ref DESC",
      taskRef,
      run.name,
    )
    .map((trace) => ({ ...trace, parts: partsOf(db, trace.ref, importRef) }))
}

/**
 * The trace that a trajectory, prediction or verdict belongs to, if the suite has it.
 * A folder may have been moved since the last import, and two runs' folders may share a name,
 * so the same path is preferred but not required.
 */
export function matchInRun(
  siblings: Sibling[],
  run: RunFolder,
  part: PreparedPart,
  model: string | undefined,
): Sibling | undefined {
  const candidates = siblings.filter((sibling) => !namedOtherwise(sibling, model))
  const here = candidates.filter((sibling) => sibling.path === run.path)
  const holdsIt = ({ parts }: Sibling): boolean => parts.some(({ digest }) => digest === part.digest)
  const lacksIt = ({ parts }: Sibling): boolean => parts.every(({ slot }) => slot !== part.slot)
  if (!isVerdict(part)) return candidates.find(holdsIt) ?? here.find(lacksIt) ?? candidates.find(lacksIt)
  // Runs often reach equal verdicts, so only the path can tell theirs apart. A changed one is a new evaluation.
  if (here.length > 0) return here.find(holdsIt) ?? here.find(lacksIt) ?? here[0]
  const elsewhere = candidates.filter((sibling) => !judgedAsAnotherModel(sibling, part))
  const hasNoVerdict = ({ parts }: Sibling): boolean =>
    parts.findLast(({ slot }) => slot === part.slot)?.part.facts.status === 'error'
  return elsewhere.find(holdsIt) ?? elsewhere.find(lacksIt) ?? elsewhere.find(hasNoVerdict)
}

function namedOtherwise({ parts }: Sibling, model: string | undefined): boolean {
  const { facts } = fold(parts)
  return model !== undefined && facts.modelNamedBy === 'user' && facts.model !== model
}

function judgedAsAnotherModel({ parts }: Sibling, { part }: PreparedPart): boolean {
  return parts.some((each) => isVerdict(each) && each.part.facts.model !== part.facts.model)
}

function isVerdict({ slot }: StoredPart | PreparedPart): boolean {
  return slot === 'report' || slot === 'verdict'
}

export function tasksOfRun(db: ReadDb, suite: string, run: RunFolder): string[] {
  return db
    .all<{ id: string }>(
      `SELECT DISTINCT k.id FROM traces t JOIN tasks k ON k.ref = t.task_ref
       WHERE t.suite = ? AND t.run_name = ?
         AND EXISTS (SELECT 1 FROM parts WHERE trace_ref = t.ref AND import_ref NOT IN withdrawn_imports AND slot IN ('attempt', 'prediction'))`,
      suite,
      run.name,
    )
    .map((row) => row.id)
}
