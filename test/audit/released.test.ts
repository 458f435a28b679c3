import { join } from 'node:path'
import { expect, test } from 'vitest'
import { ROOT } from '#test/paths.ts'
import { startCore } from '#test/vault.ts'

test('a dossier in the first format still verifies, with no vault', async () => {
  const verification = await startCore().call('briefs.verify', {
    path: join(ROOT, 'test/released/dossier-1'),
    signer: 'SHA256:7Ssw59O3QAR3xOx3LMgyjIIll+SUNG5vNP4vMlHIsDY',
  })
  expect(verification).toMatchObject({ kind: 'dossier', problems: [], signerConfirmed: true })
  expect(verification.statement).toContain('6 links')
})
