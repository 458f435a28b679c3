import { existsSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { diagnoseElectron } from '#core/app/machine/doctor.ts'
import { wrapKey, writeKeys } from '#core/storage/vault/key-file.ts'
import { refuseIfGuessable } from '#core/storage/vault/passphrase-strength.ts'
import {
  changePassphrase,
  createDemoVault,
  createVault,
  keyFromPassphrase,
  keyFromRecoveryKey,
} from '#core/storage/vault/vault.ts'
import { commandLine } from '#test/command.ts'
import { scratch } from '#test/scratch.ts'
import { startCore } from '#test/vault.ts'
import { sharedFolderOf } from '../../src/main/browser/find-chromium.ts'

test('of two passphrase changes at once, the one that reports success is the one that holds', async () => {
  const { vault } = await createVault(
    join(scratch(), 'vault'),
    'Test lab',
    'the first passphrase',
    () => new Date(),
  )
  const next = ['the second passphrase', 'the third passphrase']
  const results = await Promise.allSettled(
    next.map((each) => changePassphrase(vault, 'the first passphrase', each)),
  )
  vault.db.close()
  const held = next.filter((_, index) => results[index].status === 'fulfilled')
  expect(held).toHaveLength(1)
  expect(await keyFromPassphrase(vault.folder, held[0])).toEqual(vault.key)
})

test('a guessable new passphrase is refused, and one that a vault already has still opens it', async () => {
  for (const weak of ['x', 'password123', 'aaaaaaaaaaaaaaaaaaaa', 'qwertyuiop12', 'Holdfast2026'])
    await expect(refuseIfGuessable(weak), weak).rejects.toThrow('could guess')
  for (const sound of ['lantern quiet oyster marble', '北风吹过安静的港口和灯塔'])
    await refuseIfGuessable(sound)
  const { call } = startCore()
  const vault = join(scratch(), 'vault')
  await expect(call('vault.create', { vault, name: 'Lab', passphrase: 'x' })).rejects.toThrow('could guess')
  expect(existsSync(vault)).toBe(false)
  const { db, key } = createDemoVault(vault, 'Lab', () => new Date())
  db.close()
  const wrapped = await wrapKey(key, 'x')
  writeKeys(vault, { kind: 'wrapped', passphrase: wrapped, recovery: wrapped })
  await call('vault.unlock', { vault, passphrase: 'x' })
  await expect(call('vault.changePassphrase', { passphrase: 'x', newPassphrase: 'y' })).rejects.toThrow(
    'could guess',
  )
})

test('a new recovery key takes the place of the old', async () => {
  const cli = commandLine()
  const old = await cli.json('init', '--name', 'Lab')
  const { recoveryKey } = await cli.json('passphrase', '--new-recovery-key')
  await expect(keyFromRecoveryKey(old.vault, old.recoveryKey)).rejects.toThrow('not the recovery key')
  expect(await keyFromRecoveryKey(old.vault, recoveryKey)).toHaveLength(32)
})

test("on Ubuntu, doctor names what stops Electron, and a snap's browser gets a folder that it can see", () => {
  const home = scratch({ snap_chromium: '', 'dist/electron': '', 'dist/chrome-sandbox': '' })
  const electron = join(home, 'dist/electron')
  expect(diagnoseElectron(electron, true)).toMatchObject({
    ok: false,
    advice: expect.stringContaining('chmod 4755'),
  })
  expect(diagnoseElectron(electron, false).ok).toBe(true)
  const folderFor = (browser) => sharedFolderOf(browser, home, join(home, 'snap_chromium'))
  expect(['/snap/bin/chromium', '/usr/bin/google-chrome'].map(folderFor)).toEqual([
    join(home, 'snap/chromium/common'),
    tmpdir(),
  ])
})
