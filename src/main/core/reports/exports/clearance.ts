import { corpusBeside } from '#core/benchmark/holdouts/corpus.ts'
import { recordExposure } from '#core/benchmark/holdouts/exposures.ts'
import type { Corpus } from '#core/benchmark/holdouts/overlap.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { counted } from '#shared/text/display.ts'

export interface Consent {
  suite: string
  includeHoldouts?: boolean
  to?: string
}

export interface Holdout {
  id: string
  taskRef: number
  version: number
}

export interface Clearance {
  /** The holdouts that must still not leave. */
  corpus: Corpus
  /** Called before the first byte is written. Returns the number of tasks. */
  expose(reason: string): number
}

export function requireConsent({ includeHoldouts, to }: Consent): void {
  if (includeHoldouts && !to)
    throw new HoldfastError('bad-input', {
      message: 'Including holdouts is an exposure.',
      remedy: { code: 'name-recipient' },
    })
  if (to && !includeHoldouts)
    throw new HoldfastError('bad-input', {
      message: 'Only an export of holdouts has a recipient.',
      remedy: { code: 'consent-to-holdouts' },
    })
}

export function refuseEmpty(noun: string, holdoutsLeftOut: number, cause = ''): never {
  if (holdoutsLeftOut === 0)
    throw new HoldfastError('not-found', `Nothing was written: ${cause || `there is no ${noun} to export.`}`)
  throw new HoldfastError('blocked', {
    message: `Nothing was written: ${cause ? `${cause} Otherwise there` : 'there'} are only holdouts here (${counted(holdoutsLeftOut, noun)}).`,
    remedy: { code: 'include-holdouts' },
  })
}

export function clearanceFor(job: Job, { suite, to }: Consent, holdouts: Holdout[]): Clearance {
  const { db } = job.vault
  const ids = new Set(holdouts.map(({ id }) => id))
  return {
    corpus: corpusBeside(db, suite, ids, job),
    expose(reason) {
      db.write((tx) => {
        for (const task of holdouts)
          recordExposure(tx, task, { kind: 'export', recipient: to as string, reason })
      })
      return ids.size
    },
  }
}

export function refuseWorkbookName(out: string): void {
  if (/\.(xls[xm]?|ods)$/i.test(out))
    throw new HoldfastError(
      'bad-input',
      `${out} names a workbook, which Holdfast doesn't write. End the name in .csv, which spreadsheets open.`,
    )
}
