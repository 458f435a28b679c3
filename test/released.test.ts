import { cpSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scratch } from '#test/scratch.ts'
import { startCore } from '#test/vault.ts'

// Each folder holds what a release wrote, and is never regenerated: every later release must read it whole.
const RELEASED = join(import.meta.dirname, 'released')

test.each(readdirSync(RELEASED).filter((name) => name.startsWith('vault-')))(
  'the vault, brief, seal and disclosure of %s still open whole',
  async (name) => {
    const folder = scratch()
    cpSync(join(RELEASED, name), folder, { recursive: true })
    const { call } = startCore()
    const { fingerprint } = await call('vault.unlock', {
      vault: join(folder, 'vault'),
      passphrase: 'released sample',
    })
    const suite = { suite: 'tool-failures' }
    expect((await call('vault.check', {})).problems).toEqual([])
    expect(await call('traces.get', { traceId: 'imported' })).toMatchObject({
      score: 40,
      hasPatch: true,
      grades: [{ note: 'It ignores the hint.' }],
    })
    expect((await call('runs.replay', suite)).map(({ identical }) => identical)).toEqual([
      null,
      true,
      true,
      true,
    ])
    expect(
      await call('imports.run', {
        ...suite,
        paths: [scratch({ 'r.json': [{ task: 'give-up', model: 'later' }] })],
      }),
    ).toMatchObject({ imported: 1 })
    for (const path of ['brief', 'seal.json', 'disclosure.json']) {
      const verification = await call('briefs.verify', {
        path: join(folder, path),
        signer: fingerprint,
        seal: join(folder, 'seal.json'),
      })
      expect(verification.problems).toEqual([])
    }
  },
)

// Verifying writes a brief again, so this fails if any word, figure or style of format 2 changes.
test('a countersigned brief of the second format is still recomputed to the byte', async () => {
  const verification = await startCore().call('briefs.verify', { path: join(RELEASED, 'brief-2') })
  expect(verification).toMatchObject({ problems: [], recomputed: true, countersigners: [expect.any(String)] })
})
