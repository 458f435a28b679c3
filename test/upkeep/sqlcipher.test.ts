import { execFileSync, spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { cpSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { writeKeys } from '#core/storage/vault/key-file.ts'
import { commandLine } from '#test/command.ts'
import { copyOf } from '#test/copies.ts'
import { decryptedPages } from '#test/pages.ts'
import { ROOT } from '#test/paths.ts'

const SAMPLE = join(ROOT, 'test/released/vault-9/vault')
const PASSPHRASE = { HOLDFAST_PASSPHRASE: 'released sample' }
const VERSION =
  spawnSync('sqlcipher', [':memory:', 'PRAGMA cipher_version'], { encoding: 'utf8' }).stdout ?? ''

test("the raw key decrypts a vault's pages as SQLCipher 4 lays them out, and needs the passphrase", async () => {
  const vault = copyOf(SAMPLE)
  const { run } = commandLine(vault)
  expect(await run(['key'])).toMatchObject({ code: 2, stdout: '' })
  const key = Buffer.from((await run(['key'], PASSPHRASE)).stdout.trim(), 'hex')
  writeKeys(vault, { kind: 'demo', key: key.toString('base64') })
  expect(decryptedPages(vault).includes('This is the refusal.')).toBe(true)
})

// Debian 12 has only SQLCipher 3, so this skips in CI too.
test.skipIf(!VERSION.startsWith('4.') || process.platform === 'win32')(
  'the commands in docs/formats.md open a backup in stock SQLCipher',
  async () => {
    const { run, env, home } = commandLine(copyOf(SAMPLE))
    const { out } = JSON.parse((await run(['backup', '--out', home, '--json'], PASSPHRASE)).stdout)
    cpSync(out, join(home, 'BACKUP'), { recursive: true })
    const [, commands] = /```sh\n([^`]*\bsqlcipher [^`]*)```/.exec(
      readFileSync(join(ROOT, 'docs/formats.md'), 'utf8'),
    )
    const script = `holdfast() { "${process.execPath}" "${ROOT}/bin/holdfast.js" "$@"; }\n${commands}`
    const printed = execFileSync('sh', ['-ec', script], {
      cwd: home,
      env: { ...env, ...PASSPHRASE },
      stdio: 'pipe',
    })
    expect(String(printed)).toMatch(/^ok\n(.+\n){3}imported\|sample\/other\|0\.0\n/)
    const { sha256 } = JSON.parse(readFileSync(join(out, 'backup.json'), 'utf8'))
    expect(
      createHash('sha256')
        .update(readFileSync(join(home, 'BACKUP/backup.db')))
        .digest('hex'),
    ).toBe(sha256)
  },
)
