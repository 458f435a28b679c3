import { execFile } from 'node:child_process'
import { statSync } from 'node:fs'
import { MAX_SNAPSHOT } from '#core/benchmark/tasks/task-files.ts'
import { HoldfastError } from '#shared/api/result.ts'

// Only commands that read stored objects are used, so no checkout, index, hook, filter or attribute comes into it.

export type Git = (args: string[], input?: string) => Promise<Buffer>

export const PARTIAL = "This is a partial clone that lacks some of the commit's files. Use a full clone."

export function refusal(message: string): HoldfastError {
  return new HoldfastError('bad-input', message)
}

export async function openRepository(folder: string, signal: AbortSignal): Promise<Git> {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw refusal(`${folder} is not a folder. Name a repository on this machine.`)
  const git = gitIn(folder, signal)
  await git(['rev-parse', '--git-dir'])
  return git
}

function gitIn(cwd: string, signal: AbortSignal): Git {
  const env = {
    // Inside a hook, GIT_DIR and its like would name another repository.
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^GIT_(?!CONFIG)/.test(name))),
    // A partial clone would otherwise fetch what it lacks, and store it.
    GIT_NO_LAZY_FETCH: '1',
    GIT_ALLOW_PROTOCOL: 'none',
    GIT_NO_REPLACE_OBJECTS: '1',
  }
  const options = { cwd, env, signal, encoding: 'buffer', maxBuffer: 3 * MAX_SNAPSHOT.bytes } as const
  return (args, input = '') =>
    new Promise((resolve, reject) => {
      const child = execFile('git', ['-c', 'core.fsmonitor=', ...args], options, (error, stdout, stderr) => {
        if (!error) resolve(stdout)
        else if (signal.aborted) reject(new HoldfastError('cancelled', 'Cancelled.'))
        else if (error.code === 'ENOENT')
          reject(new HoldfastError('blocked', 'Install git to read a commit.'))
        else if (stderr.includes('promisor remote')) reject(refusal(PARTIAL))
        else reject(refusal(`Git can't read ${cwd}: ${String(stderr).trim() || error.message}`))
      })
      // If Git ends before it has read its input, its exit says why.
      child.stdin?.on('error', () => {}).end(input)
    })
}
