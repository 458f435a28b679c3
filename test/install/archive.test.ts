import { spawnSync } from 'node:child_process'
import { cpSync, readFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { extractAll, listPackage, statFile } from '@electron/asar'
import { expect, test } from 'vitest'
import { IS_LONG_RUN, ROOT } from '#test/paths.ts'
import { filesIn, scratch } from '#test/scratch.ts'
import { tool } from '../../scripts/setup/project.js'
import { startDesktop } from '../desktop/fake-electron.ts'

// Electron's binary holds its fuses after this marker: the wire's version, its length, and a digit for each.
const FUSES = 'dL7pKGdnNz796PbbjQWNKmHXBZaB9tsX\x01\x08'

test.runIf(IS_LONG_RUN && process.platform === 'linux')(
  'the packaged app holds what it needs and no more, and its main runs',
  async () => {
    const placeholder = scratch({ electron: `${FUSES}10110001`, 'resources/.keep': '' })
    const dist = scratch()
    const config = [`--config.electronDist=${placeholder}`, `--config.directories.output=${dist}`]
    const built = spawnSync(process.execPath, [tool('electron-builder'), '--dir', ...config], {
      cwd: ROOT,
      encoding: 'utf8',
    })
    expect(built.status, built.stdout + built.stderr).toBe(0)
    const app = join(dist, process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`)
    expect(readFileSync(join(app, 'holdfast-desktop'), 'latin1')).toBe(`${FUSES}00001100`)

    const archive = join(app, 'resources/app.asar')
    const files = listPackage(archive, { isPack: false })
      .map((path) => path.slice(1))
      .filter((path) => !('files' in statFile(archive, path)))
    const outsideExamples = files.filter((path) => !path.startsWith('examples/'))
    expect([...new Set(files.map((path) => path.split('/')[0]))].sort()).toEqual([
      'LICENSE',
      'examples',
      'node_modules',
      'out',
      'package.json',
      'resources',
    ])
    expect(
      outsideExamples.filter((path) => /\.(tsx?|map|c|cpp|h|exe|dll|jar|test\.js)$|seccomp\//.test(path)),
    ).toEqual([])
    expect(files.filter((path) => path.endsWith('.node'))).toEqual([
      `node_modules/better-sqlite3/prebuilds/linux-${process.arch}.node`,
    ])
    const examples = filesIn(join(ROOT, 'examples')).map((path) => relative(ROOT, path))
    expect(files).toEqual(
      expect.arrayContaining([...examples, 'out/renderer/licences.md', 'out/main/licences.md']),
    )

    // Plain Node can't read the archive, so main runs from a copy. Its workers run from the real unpacked folder.
    const resources = scratch()
    extractAll(archive, join(resources, 'app.asar'))
    cpSync(`${archive}.unpacked`, join(resources, 'app.asar.unpacked'), { recursive: true })
    const { window, seen } = await startDesktop({ root: join(resources, 'app.asar') })
    const call = window.page.holdfast.call
    expect(await call('vault.openDemo', { vault: join(scratch(), 'demo') })).toMatchObject({ ok: true })
    expect(
      await call('suites.check', { suite: 'hidden-requirements', tasks: ['cache-with-expiry'], repeats: 1 }),
    ).toMatchObject({ value: { findings: [] } })
    expect((await seen.handlers.get('app:')({ url: 'app://holdfast/', method: 'GET' })).status).toBe(200)
  },
)
