import { randomUUID } from 'node:crypto'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { BrowserWindow } from 'electron'
import type { Core } from '#core/app/create-core.ts'
import type { Call } from '#shared/api/index.ts'
import { messageOf, unwrap } from '#shared/api/result.ts'

/** Tries what tests under plain Node can't: Electron's own SQLite binding, crypto, workers and preload. */
export async function selfTest(core: Core, window: BrowserWindow): Promise<boolean> {
  const loaded = new Promise<void>((done) => window.webContents.once('did-stop-loading', () => done()))
  const call = (async (method, input) => unwrap(await core.call(method, input))) as Call
  const folder = mkdtempSync(join(tmpdir(), 'holdfast-self-test-'))
  const vault = join(folder, 'vault')
  const table = join(folder, 'results.csv')
  const out = join(folder, 'brief')
  const steps: Record<string, () => Promise<boolean>> = {
    async vault() {
      const passphrase = randomUUID()
      await call('vault.create', { vault, name: 'Self-test', passphrase })
      return (await call('vault.unlock', { vault, passphrase })).owner === 'Self-test'
    },
    async worker() {
      // Long enough to be compressed, which exercises zstd.
      writeFileSync(table, `task,model,score,output\none,scripted,50,${'text '.repeat(500)}\n`)
      return (await call('imports.run', { suite: 'self-test', paths: [table] })).imported === 1
    },
    async crypto() {
      const { fingerprint } = await call('briefs.issue', { suite: 'self-test', out })
      return (
        (await call('briefs.verify', { path: out, signer: fingerprint })).ok &&
        (await call('vault.check', {})).ok
      )
    },
    async preload() {
      await loaded
      const answer = await window.webContents.executeJavaScript("window.holdfast.call('vault.status', {})")
      return answer?.value?.owner === 'Self-test'
    },
  }
  let passed = true
  for (const [name, step] of Object.entries(steps)) {
    const outcome = await step().then(
      (ok) => (ok ? 'ok' : 'FAILED'),
      (error) => `FAILED: ${messageOf(error)}`,
    )
    process.stdout.write(`${name}: ${outcome}\n`)
    passed &&= outcome === 'ok'
  }
  await core.close()
  rmSync(folder, { recursive: true, force: true })
  return passed
}
