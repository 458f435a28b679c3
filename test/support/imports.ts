import { join } from 'node:path'
import { expect } from 'vitest'
import { scratch, writeFiles } from './scratch.ts'
import { openTestVault } from './vault.ts'

/** A vault, with each way into a suite. */
export async function openImports() {
  const vault = await openTestVault()
  const { call, core } = vault
  const home = scratch()
  return {
    ...vault,

    /** Writes the files to one lasting folder, and imports only those. */
    importIn(files, options = {}) {
      writeFiles(home, files)
      return call('imports.run', {
        suite: 'suite',
        paths: Object.keys(files).map((name) => join(home, name)),
        ...options,
      })
    },

    /** As a browser sends them, without the folders above what was picked. */
    async upload(files, options = {}) {
      const contents = Object.values(files).map((each) =>
        Buffer.from(typeof each === 'string' ? each : JSON.stringify(each)),
      )
      const uploads = Object.keys(files).map((path, index) => ({
        path,
        size: contents[index].length,
        inFolder: path.includes('/'),
      }))
      const stop = core.subscribe((event) => {
        if (event.type === 'upload.wanted')
          core.supplyUpload(
            event.request,
            contents[event.file].subarray(event.offset, event.offset + event.length),
          )
      })
      return call('imports.run', { suite: 'suite', uploads, ...options }).finally(stop)
    },

    /** Each model's traces and score. */
    async board(suite = 'suite') {
      const { models } = await call('suites.leaderboard', { suite })
      return Object.fromEntries(
        models.map(({ model, traces, score }) => [model, [traces, score && Number(score.toFixed(1))]]),
      )
    },

    async check() {
      expect((await call('vault.check', {})).problems).toEqual([])
    },
  }
}
