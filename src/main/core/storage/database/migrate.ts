import { VERSION } from '#core/lib/version.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { Db, ReadDb, WriteDb } from './database.ts'
import { backbone } from './migrations/001-backbone.ts'
import { sealedTasks } from './migrations/002-sealed-tasks.ts'
import { runs } from './migrations/003-runs.ts'
import { codingTasks } from './migrations/004-coding.ts'
import { reviewDesk } from './migrations/005-review-desk.ts'
import { teams } from './migrations/006-teams.ts'
import { search } from './migrations/007-search.ts'
import { audit } from './migrations/008-audit.ts'
import { briefs } from './migrations/009-briefs.ts'
import { withdrawals } from './migrations/010-withdrawals.ts'
import { agents } from './migrations/011-agents.ts'
import { contracts } from './migrations/012-contracts.ts'
import { rollover } from './migrations/013-rollover.ts'
import { erasure } from './migrations/014-erasure.ts'
import { scale } from './migrations/015-scale.ts'
import { counting } from './migrations/016-counting.ts'
import { heldParts } from './migrations/017-held-parts.ts'
import { modelRefusals } from './migrations/018-model-refusals.ts'
import { findings } from './migrations/019-findings.ts'
import { mining } from './migrations/020-mining.ts'
import { scans } from './migrations/021-scans.ts'
import { draftRoles } from './migrations/022-draft-roles.ts'
import { places } from './migrations/023-places.ts'
import { summaries } from './migrations/024-summaries.ts'

/** SQL, or code where rows must be rewritten. Either runs on the schema of its own format. */
export type Migration = string | ((tx: WriteDb) => void)

/** Append only: a script's place in this list is the format number that it leads to. */
export const MIGRATIONS: readonly Migration[] = [
  backbone,
  sealedTasks,
  runs,
  codingTasks,
  reviewDesk,
  teams,
  search,
  audit,
  briefs,
  withdrawals,
  agents,
  contracts,
  rollover,
  erasure,
  scale,
  counting,
  heldParts,
  modelRefusals,
  findings,
  mining,
  scans,
  draftRoles,
  places,
  summaries,
]

const HISTORY = `
  CREATE TABLE IF NOT EXISTS migrations (
    format INTEGER PRIMARY KEY, app_version TEXT NOT NULL, applied_at TEXT NOT NULL
  ) STRICT`

/** One transaction, so that a vault is left in its old format or the newest, and never between. */
export function migrate(db: Db, folder: string, scripts = MIGRATIONS): void {
  refuseNewer(db, folder, scripts.length)
  if (formatOf(db) === scripts.length) return
  db.write((tx) => {
    tx.exec(HISTORY)
    for (const [done, script] of scripts.entries()) {
      if (formatOf(tx) > done) continue
      if (typeof script === 'string') tx.exec(script)
      else script(tx)
      tx.run('INSERT INTO migrations VALUES (?, ?, ?)', done + 1, VERSION, tx.now)
      tx.exec(`PRAGMA user_version = ${done + 1}`)
    }
  })
}

export function formatOf(db: ReadDb): number {
  return db.value<number>('PRAGMA user_version')
}

function refuseNewer(db: ReadDb, folder: string, known: number): void {
  const format = formatOf(db)
  if (format <= known) return
  const maker = db.get<{ app_version: string }>('SELECT app_version FROM migrations WHERE format = ?', format)
  throw new HoldfastError(
    'newer-vault',
    `${folder} is in vault format ${format}, written by ${maker ? `Holdfast ${maker.app_version}` : 'a newer Holdfast'}. ` +
      `Holdfast ${VERSION} reads up to format ${known}. Update Holdfast to open it; nothing was changed.`,
  )
}
