import { spawnSync } from 'node:child_process'
import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { CATALOGUE, METHODS } from '#core/app/features.ts'
import { methods } from '#shared/api/index.ts'
import { ROOT } from '#test/paths.ts'
import { scratch } from '#test/scratch.ts'
import { tool } from '../scripts/setup/project.js'

const CORE = join(ROOT, 'src/main/core')

test('the import rules refuse an upward import, whether of a value, of a type or lazy, and a folder with no place', () => {
  const core = (path) => `src/main/core/${path}.ts`
  const cwd = scratch({
    [core('review/grades/top')]: "import '../../lib/files/bottom.ts'\nexport type Grade = string",
    [core('lib/files/bottom')]: '',
    [core('storage/vault/value')]: "import '../../review/grades/top.ts'",
    [core('storage/vault/type')]: "import type { Grade } from '../../review/grades/top.ts'",
    [core('storage/chain/lazy')]: "export const load = () => import('../vault/type.ts')",
    [core('review/grades/stray')]: "import '../helpers/any.ts'",
    [core('review/helpers/any')]: '',
  })
  const args = ['src', '--config', join(ROOT, '.dependency-cruiser.js'), '--output-type', 'json']
  const { stdout } = spawnSync(process.execPath, [tool('dependency-cruiser', 'depcruise'), ...args], { cwd })
  expect(
    JSON.parse(stdout)
      .summary.violations.map(({ from, rule }) => [from, rule.name])
      .sort(),
  ).toEqual([
    [core('review/grades/stray'), 'a-new-folder-needs-its-place-in-the-order'],
    [core('storage/chain/lazy'), 'a-folder-imports-only-earlier-folders'],
    [core('storage/vault/type'), 'an-area-imports-only-lower-areas'],
    [core('storage/vault/value'), 'an-area-imports-only-lower-areas'],
  ])
})

test("only a table's own area writes to it", () => {
  const writes = globSync('**/*.ts', { cwd: CORE, exclude: ['**/migrations', '**/*.test.ts'] }).flatMap(
    (file) =>
      [
        ...readFileSync(join(CORE, file), 'utf8').matchAll(
          /(?:\bINTO|(?<!DO )\bUPDATE|DELETE FROM) ([a-z_]+|\$\{\w+\})/g,
        ),
      ].map(([, table]) => ({ table, file, area: file.split('/')[0] })),
  )
  const shared = [...Map.groupBy(writes, ({ table }) => table).values()].filter((each) =>
    each.some(({ area }) => area !== each[0].area),
  )
  expect(shared).toEqual([])
  expect(writes).toContainEqual({ table: 'grades', file: 'review/grades/add-grade.ts', area: 'review' })
  // A table that is named only at run time could be anyone's.
  expect(writes.filter(({ table }) => table.startsWith('$')).map(({ file }) => file)).toEqual([
    'storage/chain/cascade.ts',
  ])
})

test('every declared method is answered, and every job loads', async () => {
  expect(Object.keys(METHODS).sort()).toEqual(Object.keys(methods).sort())
  for (const [name, { load }] of CATALOGUE.jobs) expect(await load(), name).toBeTypeOf('function')
})
