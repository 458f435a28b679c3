import type { Destination } from './attach-task.ts'
import type { RunImport } from './fit.ts'
import type { Naming } from './naming.ts'
/** What the files of one import share. */
export interface ImportBatch extends RunImport {
  naming: Naming
  /** The user has said how to read a score or a column. */
  choosesReading: boolean
  /** The suite has imports of vault format 15. */
  hasOldParts: boolean
  /** How many ids have been made from each record. */
  minted: Map<string, number>
}

/** One file's way into the suite. */
export interface ImportTarget extends ImportBatch, Destination {
  /** The refs of the earlier traces that leave the suite when the file is in. */
  replaced: number[]
  /** Traces of vault format 15 that one of the file's records was recognised as. */
  recognised: Set<number>
}
