import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { afterTest, filesHolding, scratch } from '#test/scratch.ts'
import { openTestVault } from '#test/vault.ts'
import { startDesktop } from './fake-electron.ts'

test('the built main opens one sandboxed window, whose preload exposes three functions', async () => {
  const { window, seen } = await startDesktop()
  expect(seen.exitCode).toBeUndefined()
  expect(window.options.webPreferences).toMatchObject({
    sandbox: true,
    contextIsolation: true,
    nodeIntegration: false,
    spellcheck: false,
    session: seen.session,
  })
  expect(seen.schemes).toEqual([
    { scheme: 'app', privileges: { standard: true, secure: true, supportFetchAPI: true } },
  ])
  expect(Object.keys(window.page.holdfast)).toEqual(['call', 'subscribe', 'pathOf'])
  expect(window.page.holdfast.pathOf({ name: 'log.eval' })).toBe('/dropped/log.eval')
})

test('the window can go nowhere, ask for nothing, and keep nothing on disk', async () => {
  const {
    window,
    seen: { session },
  } = await startDesktop()
  const navigation = { preventDefault: vi.fn() }
  window.webContents.emit('will-navigate', navigation)
  const decide = vi.fn()
  for (const url of ['https://example.test/', 'file:///notes', 'app://other/', 'app://holdfast/'])
    session.filterRequest({ url }, decide)
  expect(decide.mock.calls.map(([{ cancel }]) => cancel)).toEqual([true, true, true, false])
  expect(navigation.preventDefault).toHaveBeenCalled()
  expect(window.openHandler()).toEqual({ action: 'deny' })
  expect(
    ['media', 'clipboard-read', 'clipboard-sanitized-write'].map((name) =>
      session.checkPermission(null, name),
    ),
  ).toEqual([false, false, true])
  expect(session.dictionaries).toEqual([])
  expect([session.spellcheck, session.partition.startsWith('persist:')]).toEqual([false, false])
})

test('the app protocol serves the renderer under its policy, and nothing outside it', async () => {
  const { seen } = await startDesktop()
  const get = (url) => seen.handlers.get('app:')({ url, method: 'GET' })
  const page = await get('app://holdfast/')
  expect(page.headers.get('content-security-policy')).toContain("default-src 'none'")
  const script = await get(new URL(/src="([^"]+\.js)"/.exec(await page.text())[1], 'app://holdfast/').href)
  expect([script.status, script.headers.get('content-type')]).toEqual([200, 'text/javascript; charset=utf-8'])
  for (const url of ['app://holdfast/..%2fmain%2findex.js', 'app://holdfast/%', 'app://other/'])
    expect((await get(url)).status).toBe(404)
})

test("only the top frame of the app's own window may call", async () => {
  const { window, seen } = await startDesktop()
  const own = { sender: window.webContents, senderFrame: window.frame }
  const others = [
    { sender: {} },
    { senderFrame: null },
    { senderFrame: { ...window.frame, parent: {} } },
    { senderFrame: { url: 'https://example.test/', parent: null } },
  ]
  const answers = await Promise.all(
    [{}, ...others].map((change) =>
      seen.handlers.get('holdfast:call')({ ...own, ...change }, 'app.info', {}),
    ),
  )
  expect(answers.map(({ ok }) => ok)).toEqual([true, false, false, false, false])
})

test('the menu and the dialogs reach the page', async () => {
  const { window, seen } = await startDesktop({ picked: ['/logs'] })
  const listener = vi.fn()
  const unsubscribe = window.page.holdfast.subscribe(listener)
  const importItem = seen.menu
    .flatMap(({ submenu }) => submenu ?? [])
    .find(({ label }) => label?.startsWith('Import'))
  importItem.click()
  unsubscribe()
  importItem.click()
  expect(listener.mock.calls).toEqual([[{ type: 'menu', command: 'import' }]])
  expect(await window.page.holdfast.call('app.choosePaths', { kind: 'folder', title: 'Import' })).toEqual({
    ok: true,
    value: ['/logs'],
  })
  const saving = { kind: 'new', title: 'Save as', suggested: '/out/seal' }
  expect((await window.page.holdfast.call('app.choosePaths', saving)).value).toEqual(['/out/seal.chosen'])
})

test('a second instance quits, and the first comes forward', async () => {
  expect((await startDesktop({ isFirstInstance: false })).seen).toMatchObject({ quit: true, windows: [] })
  const { electron, window, seen } = await startDesktop()
  electron.app.emit('second-instance')
  expect([window.focus.mock.calls.length, seen.windows.length]).toEqual([1, 1])
})

test('the vault that a second launch names is offered by the first', async () => {
  const { electron, window } = await startDesktop()
  const heard = vi.fn()
  window.page.holdfast.subscribe(heard)
  process.argv.push('--vault', '/vaults/other')
  afterTest(() => process.argv.splice(-2))
  const { seen: second } = await startDesktop({ isFirstInstance: false })
  electron.app.emit('second-instance', {}, [], '/', second.toldFirst)
  expect(heard).toHaveBeenCalledWith({ type: 'vault.requested', vault: '/vaults/other' })
  expect((await window.page.holdfast.call('app.info', {})).value.requestedVault).toBe('/vaults/other')
})

test('locking the screen locks the vault', async () => {
  const { electron, window } = await startDesktop()
  const { call } = window.page.holdfast
  expect((await call('vault.unlock', { vault: (await openTestVault()).folder })).ok).toBe(true)
  electron.powerMonitor.emit('lock-screen')
  expect(await call('vault.status', {})).toEqual({ ok: true, value: null })
})

test('--self-test tries the vault, the worker, the crypto and the preload', async () => {
  process.argv.push('--self-test')
  const written = vi.spyOn(process.stdout, 'write').mockReturnValue(true)
  afterTest(() => {
    process.argv.pop()
    written.mockRestore()
  })
  const { seen } = await startDesktop()
  await expect.poll(() => seen.exitCode, { timeout: 60_000 }).toBe(0)
  expect(written.mock.calls.join('')).toBe('vault: ok\nworker: ok\ncrypto: ok\npreload: ok\n')
})

test("a brief's PDF is printed from its HTML in a hidden window that runs no script", async () => {
  const { folder, importFiles } = await openTestVault()
  await importFiles({ 'r.json': [{ task: 'a', model: 'm', score: 50 }] })
  const { window, seen } = await startDesktop()
  const out = scratch()
  await window.page.holdfast.call('vault.unlock', { vault: folder })
  expect(await window.page.holdfast.call('briefs.issue', { suite: 'suite', out, pdf: true })).toMatchObject({
    ok: true,
  })
  const [, printer] = seen.windows
  expect(printer.options).toMatchObject({
    show: false,
    webPreferences: { javascript: false, session: seen.session },
  })
  expect(printer.destroy).toHaveBeenCalled()
  expect((await seen.handlers.get('app:')({ url: printer.frame.url, method: 'GET' })).status).toBe(404)
  expect(readFileSync(join(out, 'brief.pdf'))).toEqual(readFileSync(join(out, 'brief.html')))
})

test('the keychain remembers a passphrase until it changes, and is refused where it would not protect it', async () => {
  const { call } = (await startDesktop()).window.page.holdfast
  const [vault, passphrase] = [join(scratch(), 'vault'), 'a long test passphrase']
  await call('vault.create', { vault, name: 'Lab', passphrase })
  expect(await call('keychain.unlock', { vault, passphrase })).toMatchObject({ ok: true })
  expect(filesHolding(process.env.HOLDFAST_SETTINGS_DIR, [passphrase])).toEqual([])
  expect(await call('keychain.unlock', { vault })).toMatchObject({ value: { owner: 'Lab' } })
  await call('vault.changePassphrase', { passphrase, newPassphrase: 'another long passphrase' })
  expect((await call('keychain.unlock', { vault })).error.message).toContain('has changed')
  expect((await call('keychain.status', { vault })).value).toEqual({ usable: true, remembered: false })

  const unprotected = (await startDesktop({ keyring: 'v10' })).window.page.holdfast
  expect((await unprotected.call('keychain.status', { vault })).value.usable).toBe(
    process.platform !== 'linux',
  )
})

test('a pack that is double-clicked waits for the page, which is told', async () => {
  const { window, electron } = await startDesktop()
  const heard = vi.fn()
  window.page.holdfast.subscribe(heard)
  electron.app.emit('second-instance', {}, ['holdfast', '--flag', 'a.pack'], '/inbox')
  electron.app.emit('open-file', { preventDefault() {} }, '/inbox/b.PACK')
  expect(heard).toHaveBeenCalledWith({ type: 'packs.opened' })
  const take = async () => (await window.page.holdfast.call('app.takeOpenedPacks', {})).value
  expect([await take(), await take()]).toEqual([['/inbox/a.pack', '/inbox/b.PACK'], []])
})
