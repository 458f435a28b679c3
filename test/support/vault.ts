import { randomBytes } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { pathToFileURL } from 'node:url'
import { createCore } from '#core/app/create-core.ts'
import { openDatabase } from '#core/storage/database/database.ts'
import { createDemoVault } from '#core/storage/vault/vault.ts'
import type { Call } from '#shared/api/index.ts'
import { unwrap } from '#shared/api/result.ts'
import { bundleAround, portsFor } from '../../src/main/bundle.ts'
import { ROOT } from './paths.ts'
import { afterTest, filesIn, scratch, writeFiles } from './scratch.ts'

export function startCore(ports = {}) {
  const core = createCore({
    ...portsFor(bundleAround(pathToFileURL(join(ROOT, 'out/main/index.js')).href)),
    ...ports,
  })
  afterTest(core.close)
  const call = (async (method, input) => unwrap(await core.call(method, input))) as Call
  return { core, call }
}

let template: { key: Buffer; files: Record<string, Buffer> }
let isTemplateTaken = false

/** A test's first vault is a copy of one that is founded once. Any other has a key and an identity of its own. */
function foundVault(folder: string) {
  if (template && !isTemplateTaken) writeFiles(folder, template.files)
  else {
    const { db, key } = createDemoVault(folder, 'Test lab', () => new Date())
    db.close()
    if (template) return key
    const files = filesIn(folder).map((file) => [relative(folder, file), readFileSync(file)])
    template = { key, files: Object.fromEntries(files) }
  }
  isTemplateTaken = true
  afterTest(() => (isTemplateTaken = false))
  return template.key
}

/** A real, unlocked vault. It has no passphrase, which spares each test a second of key derivation. */
export async function openTestVault(ports = {}) {
  const folder = join(scratch(), 'vault')
  const key = foundVault(folder)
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
