import { join } from 'node:path'
import { setTimeout as wait } from 'node:timers/promises'
import { pathToFileURL } from 'node:url'
import { expect, test } from 'vitest'
import { z } from 'zod'
import { methods } from '#shared/api/index.ts'
import { commandLine } from '#test/command.ts'
import { startHost } from '#test/host.ts'
import { ROOT } from '#test/paths.ts'
import { scratch } from '#test/scratch.ts'
import { PIXEL } from '#test/team.ts'
import { csvOfRows, openTestVault } from '#test/vault.ts'

const suite = { suite: 'suite' }
const ONE_TRACE = { 'r.csv': 'traceId,task,model,split\nt,task-1,m,public' }

test('two windows and the command line write to one chain at once, and nothing is lost or forked', async () => {
  const { call, importFiles, folder, db } = await openTestVault()
  await importFiles(ONE_TRACE)
  const [windows, cli] = [await Promise.all([startHost(), startHost()]), commandLine(folder)]
  for (const window of windows) await window.call('vault.unlock', { vault: folder })
  const [told, commands] = [['Command 1', 'Command 2'], []]
  for (const note of told) commands.push(cli.json('grade', 't', '--outcome', 'partial', '--note', note))
  commands.push(
    cli.json('import', scratch({ 'r.csv': csvOfRows(1500) }), '--suite', 'suite', '--split', 'public'),
  )
  let areDone = false
  const keepWriting = async (window, name) => {
    for (let count = 0; !areDone; count++) {
      told.push((await window.call('notes.save', { traceId: 't', text: `Window ${name}, ${count}` })).text)
      await wait(10)
    }
  }
  await Promise.all([Promise.all(commands).finally(() => (areDone = true)), ...windows.map(keepWriting)])

  const { grades, notes } = await call('traces.get', { traceId: 't' })
  expect([...grades.map(({ note }) => note), ...notes.map(({ text }) => text)].sort()).toEqual(told.sort())
  expect(await call('traces.count', suite)).toBe(1501)
  expect((await call('vault.check', {})).problems).toEqual([])
  const writers = db.all('SELECT substr(text, 8, 1) AS name FROM notes ORDER BY ref').map(({ name }) => name)
  expect(writers.join('')).toMatch(/0.*1.*0.*1/)
})

test('a worker that dies in an import is reported, and the draft, the vault and the next job are sound', async () => {
  const built = pathToFileURL(join(ROOT, 'out/main/worker.js'))
  // The real worker, but for ending its thread inside a transaction of a doomed import.
  const doomed = `
    import { createRequire } from 'node:module'
    import { parentPort } from 'node:worker_threads'
    import '${built}'
    const Sqlite = createRequire('${built}')('better-sqlite3')
    const statement = Object.getPrototypeOf(new Sqlite(':memory:').prepare('SELECT 1'))
    const { run } = statement
    let links = Number.NaN
    parentPort.on('message', ({ id }) => (links = id === 'doomed' ? 0 : Number.NaN))
    statement.run = function (...values) {
      if (this.source.includes('INSERT INTO links') && ++links === 100) process.exit(1)
      return run.apply(this, values)
    }`
  const workerPath = join(scratch({ 'worker.mjs': doomed }), 'worker.mjs')
  const { call, importFiles } = await openTestVault({ workerPath })
  await importFiles(ONE_TRACE)
  const draft = { outcome: null, note: 'Half a thought', forBuyer: false }
  await call('grades.draft', { traceId: 't', draft })
  const files = { 'more.csv': csvOfRows(200) }
  await expect(importFiles(files, { job: 'doomed' })).rejects.toThrow(
    /background job stopped.*What was saved is intact/,
  )
  expect([
    await call('traces.count', suite),
    (await call('traces.get', { traceId: 't' })).draft,
  ]).toMatchObject([1, draft])
  await call('grades.save', { traceId: 't', outcome: 'partial' })
  await importFiles(files)
  expect([await call('traces.count', suite), (await call('vault.check', {})).problems]).toEqual([201, []])
})

/** The least that a schema accepts, from its JSON Schema. */
function least(schema, name = '') {
  const [choice] = schema.anyOf ?? schema.oneOf ?? []
  if (choice) return least(choice, name)
  if (Array.isArray(schema.type)) return least({ ...schema, type: schema.type[0] }, name)
  if ('const' in schema || schema.enum) return schema.const ?? schema.enum[0]
  if (schema.type === 'object')
    return Object.fromEntries((schema.required ?? []).map((key) => [key, least(schema.properties[key], key)]))
  if (schema.type === 'array') return Array.from({ length: schema.minItems ?? 0 }, () => least(schema.items))
  if (schema.maxLength === 4096) return join(scratch(), 'file')
  if (schema.type === 'string') return { suite: 'suite', traceId: 't', model: 'a/b' }[name] ?? 'a'
  return schema.type === 'boolean' ? false : schema.minimum > 0 ? schema.minimum : 1
}

test('a locked vault answers no method, and gives no image', async () => {
  const { core, call, importFiles } = await openTestVault()
  await importFiles(ONE_TRACE)
  const { blob } = await call('notes.attach', { name: 'shot.png', base64: PIXEL })
  expect(core.image(blob)).not.toBeNull()
  await call('vault.lock', {})
  expect(core.image(blob)).toBeNull()
  const others = {}
  for (const [name, { input }] of Object.entries(methods)) {
    if (WAYS_IN.test(name)) continue
    const result = await core.call(
      name,
      least(z.toJSONSchema(input, { io: 'input', unrepresentable: 'any' })),
    )
    if (result.ok || result.error.code !== 'locked') others[name] = result
  }
  expect(others).toEqual({})
})

/** These need no vault, or are how one is opened. */
const WAYS_IN =
  /^(app\.|jobs\.|keychain\.(status|unlock|forget)$|vault\.(status|peek|peekBackup|create|unlock|recover|restore|rawKey|openDemo|lock|touch)$|briefs\.(verify|saveVerifier)$|team\.(readIdentity|enrol)$|tasks\.checkForms$|providers\.kinds$|challenges\.makeKey$)/
