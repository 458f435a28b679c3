import { expect, test } from 'vitest'
import { textEntry } from '#core/lib/patches/tree.ts'
import { node } from './node.ts'

test.each([
  [{ test: 'ts-scripts test && npm run size', bench: 'vitest bench' }, 'vitest'],
  [{ test: 'npm run lint && npm run unit', unit: 'vitest run' }, 'npm test'],
  [{ test: 'node --test' }, 'npm test'],
  [{}, 'vitest'],
])('with the scripts %j, the tests are run by "%s"', (scripts, command) => {
  const manifest = JSON.stringify({ scripts, devDependencies: { vitest: '4' } })
  expect(node.environment(new Map([['package.json', textEntry(manifest)]]), { version: '1' }).test).toBe(
    command,
  )
})
