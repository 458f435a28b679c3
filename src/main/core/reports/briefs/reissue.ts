import { resolvePath } from '#core/lib/files/paths.ts'
import { writeFolder } from '#core/lib/signing/folder-on-disk.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { KeptBrief } from '#shared/api/briefs.ts'
import type { Output, Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { BRIEF_FOLDER } from './manifest.ts'
import { exposeToOwner, requireClientsFolder } from './recipient.ts'
import { clientsOf, keptFiles, keptKey, listBriefs, openBrief } from './store.ts'

/** Writes an issued brief out again, byte for byte. */
export function exportBrief(
  job: Job,
  { suite, number, out }: Params<'briefs.export'>,
): Output<'briefs.export'> {
  const folder = resolvePath(out)
  const { db } = job.vault
  const files = keptFiles(db, suite, number)
  const { owner, supersededBy } = listBriefs(db, suite).find((each) => each.number === number) as KeptBrief
  requireClientsFolder(db, folder, clientsOf(db, suite)[number - 1] ?? '', Boolean(owner))
  if (owner) {
    const { evidence, key } = openBrief(db, suite, number, 'saved')
    db.write((tx) => exposeToOwner(tx, evidence, key))
  }
  writeFolder(BRIEF_FOLDER, folder, files)
  return { out: folder, files: [...files.keys()], supersededBy }
}

/** What a handle or a digest that a buyer asks about stands for. */
export function lookUp(job: Job, { suite, number, name }: Params<'briefs.lookUp'>): Output<'briefs.lookUp'> {
  const { handles, traces } = keptKey(job.vault.db, suite, number)
  const task = new Map(Object.entries(handles)).get(name.toUpperCase())
  if (task) return { task }
  const trace = traces.find(({ digest }) => digest === name.toLowerCase())
  if (trace) return trace
  throw new HoldfastError(
    'not-found',
    `Brief ${number} has no handle or digest "${name}". Each brief has its own.`,
  )
}
