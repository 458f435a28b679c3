import { randomBytes } from 'node:crypto'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { createCore } from '#core/app/create-core.ts'
import { openDatabase } from '#core/storage/database/database.ts'
import { createDemoVault } from '#core/storage/vault/vault.ts'
import type { Call } from '#shared/api/index.ts'
import { unwrap } from '#shared/api/result.ts'
import { bundleAround, portsFor } from '../../src/main/bundle.ts'
import { ROOT } from './paths.ts'
import { afterTest, scratch } from './scratch.ts'

export function startCore(ports = {}) {
  const core = createCore({
    ...portsFor(bundleAround(pathToFileURL(join(ROOT, 'out/main/index.js')).href)),
    ...ports,
  })
  afterTest(core.close)
  const call = (async (method, input) => unwrap(await core.call(method, input))) as Call
  return { core, call }
}

/** A real, unlocked vault. It has no passphrase, which spares each test a second of key derivation. */
export async function openTestVault(ports = {}) {
  const folder = join(scratch(), 'vault')
  const { db: founding, key } = createDemoVault(folder, 'Test lab', () => new Date())
  founding.close()
  const { core, call } = startCore(ports)
  await call('vault.unlock', { vault: folder })
  // A second connection, for looking behind the core's back.
  const db = openDatabase(join(folder, 'vault.db'), key, () => new Date())
  afterTest(db.close)
  return {
    folder,
    core,
    call,
    db,
    importFiles: (files: Record<string, unknown>, options = {}) =>
      call('imports.run', { suite: 'suite', paths: [scratch(files)], ...options }),
    /** Lists a suite's traces, and reveals its holdouts so that they can be read. */
    async traces(suite = 'suite') {
      await call('holdouts.reveal', { suite })
      return (await call('traces.list', { suite, limit: 5000 })).items
    },
  }
}

export function csvOfRows(count: number) {
  const rows = Array.from(
    { length: count },
    (_, index) => `task-${index},model,${100 - (index % 101)},${randomBytes(40).toString('hex')}`,
  )
  return ['task,model,score,output', ...rows].join('\n')
}

/** What an error matches if it advises this. */
export function withRemedy(code: string, fields = {}) {
  return { problems: [{ remedy: { code, ...fields } }] }
}
