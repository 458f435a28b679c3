import { dirname, join } from 'node:path'
import { recordExposure } from '#core/benchmark/holdouts/exposures.ts'
import { requireTask } from '#core/benchmark/tasks/tasks.ts'
import { sha256 } from '#core/lib/signing/canonical.ts'
import { readIfFile, requireOwnFolder } from '#core/lib/signing/folder-on-disk.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import type { BriefKey } from '#shared/api/briefs.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { briefFolderName } from '#shared/text/brief-prose.ts'
import type { Evidence } from './evidence.ts'
import { BRIEF_FILE, BRIEF_FOLDER } from './manifest.ts'
import { clientOfKept, isSameClient } from './store.ts'

/** Refuses a folder that holds other files, or a brief for someone else, which would then be sent in its place. */
export function requireClientsFolder(db: ReadDb, out: string, client: string, isOwners: boolean): void {
  requireOwnFolder(BRIEF_FOLDER, out)
  const earlier = readIfFile(join(out, BRIEF_FILE))
  if (!earlier) return
  if (isOwners)
    throw new HoldfastError(
      'bad-input',
      `${out} holds a brief, so nothing was written. An owner's edition names the holdouts, and needs a new folder.`,
    )
  const held = clientOfKept(db, sha256(earlier))
  if (held !== undefined && isSameClient(held, client)) return
  const whose = held === undefined ? 'that this vault did not issue' : `for ${held || 'an unnamed client'}`
  const suggested = join(dirname(out), briefFolderName(client || 'client-name'))
  throw new HoldfastError(
    'bad-input',
    `${out} holds a brief ${whose}, so nothing was written. Give each client a folder of its own, such as ${suggested === out ? `${suggested}-2` : suggested}.`,
  )
}

/** An owner's edition shows its recipient the title of each holdout that it covers. */
export function exposeToOwner(tx: WriteDb, { suite, tasks, owner }: Evidence, { handles }: BriefKey): void {
  if (owner === undefined) return
  for (const { task, split, title } of tasks)
    if (split === 'holdout' && title !== undefined)
      recordExposure(tx, requireTask(tx, suite.id, String(handles[task])), {
        kind: 'export',
        recipient: owner,
        reason: "The owner's edition of a brief",
      })
}
