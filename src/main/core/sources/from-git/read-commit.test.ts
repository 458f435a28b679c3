import { execFileSync } from 'node:child_process'
import { expect, test, vi } from 'vitest'
import { scratch } from '#test/scratch.ts'
import { readCommit } from './read-commit.ts'

test('a cancel while a revision is looked up is not taken for an unknown commit', async () => {
  const folder = scratch()
  execFileSync('git', ['init', '--quiet', folder])
  await expect(readCommit(folder, 'HEAD', new AbortController().signal)).rejects.toThrow('has no commit')

  // Git's first command stops listening as it ends, and the revision is looked up next.
  const job = new AbortController()
  vi.spyOn(job.signal, 'removeEventListener').mockImplementation(() => queueMicrotask(() => job.abort()))
  await expect(readCommit(folder, 'HEAD', job.signal)).rejects.toThrow('Cancelled.')
})
