import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { suiteIds } from '#core/benchmark/tasks/suites.ts'
import { resolvePath } from '#core/lib/files/paths.ts'
import type { Context } from '#core/storage/features/context.ts'
import { asJob } from '#core/storage/jobs/job.ts'
import { KEY_FILE } from '#core/storage/vault/files.ts'
import { readKeys } from '#core/storage/vault/key-file.ts'
import { createDemoVault, unlockVault } from '#core/storage/vault/vault.ts'
import type { Output, Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { useVault } from '../unlocking/use-vault.ts'
import { DEMO_SUITES } from './recording.ts'

export const buildDemoJob = asJob(async () => (await import('./build-demo.ts')).buildDemo)

/** Opens the demo vault in a folder, building it there first if need be. */
export async function openDemo(
  context: Context,
  { vault }: Params<'vault.openDemo'>,
): Promise<Output<'vault.openDemo'>> {
  const { clock } = context.ports
  const folder = resolvePath(vault)
  const exists = existsSync(join(folder, KEY_FILE))
  if (exists && readKeys(folder).kind !== 'demo') {
    throw new HoldfastError('bad-input', `${folder} holds a real vault. Choose another folder for the demo.`)
  }
  const opened = await useVault(
    context,
    exists ? await unlockVault(folder, '', clock) : createDemoVault(folder, 'Holdfast demo', clock),
  )
  return { ...opened, suite: (await addDemo(context, {})).suite }
}

export async function addDemo(
  context: Context,
  { job }: Params<'vault.addDemo'>,
): Promise<Output<'vault.addDemo'>> {
  const { examples, resources } = context.ports
  const known = suiteIds(context.db())
  const suites = DEMO_SUITES.filter((suite) => !known.includes(suite))
  if (suites.length > 0) await context.runJob(buildDemoJob, { examples, resources, suites, job })
  return { suite: DEMO_SUITES[0], added: suites }
}
