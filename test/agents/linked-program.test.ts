import { chmodSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { openSandbox } from '#core/lib/sandbox/sandbox.ts'
import { installedVersion } from '#core/sources/agents/program.ts'
import { afterTest, scratch } from '../support/scratch.ts'

test('a program that is linked onto the PATH under another name starts in the sandbox', async () => {
  const prefix = scratch({ 'versions/2.5.0': '#!/bin/sh\necho "2.5.0 (Linked)"\n', 'bin/other': '' })
  chmodSync(join(prefix, 'versions/2.5.0'), 0o755)
  symlinkSync('../versions/2.5.0', join(prefix, 'bin/linked'))
  vi.stubEnv('PATH', `${join(prefix, 'bin')}:${process.env.PATH}`)
  afterTest(vi.unstubAllEnvs)
  const sandbox = await openSandbox(scratch(), new AbortController().signal)
  afterTest(sandbox.close)
  const agent = { name: 'linked', command: 'linked', versionCommand: 'linked', programs: [], reads: [] }
  expect(await installedVersion(sandbox, agent)).toBe('2.5.0')
})
