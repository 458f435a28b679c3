import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Output, Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/result.ts'
import type { Context } from '../context.ts'
import { resolvePath } from '../paths.ts'
import { suiteIds } from '../suites/suites.ts'
import { beginSitting } from '../vault/handlers.ts'
import { KEY_FILE, readKeys } from '../vault/key-file.ts'
import { createDemoVault, unlockVault } from '../vault/vault.ts'
import { DEMO_SUITES } from './recording.ts'

/** Opens the demo vault in a folder, building it there first if need be. */
export async function openDemo(
  context: Context,
  { vault }: Params<'vault.openDemo'>,
): Promise<Output<'vault.openDemo'>> {
  const { clock, examples } = context.ports
  const folder = resolvePath(vault)
  const exists = existsSync(join(folder, KEY_FILE))
  if (exists && readKeys(folder).kind !== 'demo') {
    throw new HoldfastError('bad-input', `${folder} holds a real vault. Choose another folder for the demo.`)
  }
  const opened = await beginSitting(
    context,
    exists ? await unlockVault(folder, '', clock) : createDemoVault(folder, 'Holdfast demo', clock),
  )
  const known = suiteIds(context.db())
  const suites = DEMO_SUITES.filter((suite) => !known.includes(suite))
  if (suites.length > 0) await context.runJob('buildDemo', { examples, suites })
  return { ...opened, suite: DEMO_SUITES[0] }
}
