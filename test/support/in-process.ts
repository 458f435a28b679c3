import crypto from 'node:crypto'
import { syncBuiltinESMExports } from 'node:module'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { bundleAround } from '../../src/main/bundle.ts'
import { runCommand } from '../../src/main/cli/run-command.ts'
import { ROOT } from './paths.ts'

// Each command derives its vault's key again, which takes half a second. The same inputs give the same key.
const { scrypt } = crypto
const derived = new Map()
crypto.scrypt = (secret, salt, length, options, done) => {
  const inputs = JSON.stringify([secret, salt, length, options])
  if (derived.has(inputs)) return done(null, Buffer.from(derived.get(inputs)))
  scrypt(secret, salt, length, options, (error, key) => {
    if (key) derived.set(inputs, Buffer.from(key))
    done(error, key)
  })
}
syncBuiltinESMExports()

/** Runs a command here, under the folder, variables and output that a process of its own would have. One at a time. */
export async function runInProcess(args: string[], cwd: string, env: Record<string, string>) {
  const before = {
    cwd: process.cwd(),
    env: { ...process.env },
    stdout: process.stdout.write,
    stderr: process.stderr.write,
  }
  const output = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr']) {
    process[name].write = (text) => {
      output[name] += text
      return true
    }
  }
  process.chdir(cwd)
  replaceEnvironment(env)
  try {
    await runCommand(args, bundleAround(pathToFileURL(join(ROOT, 'out/main/cli.js')).href))
    return { code: process.exitCode ?? 0, ...output }
  } finally {
    process.exitCode = undefined
    replaceEnvironment(before.env)
    process.chdir(before.cwd)
    process.stdout.write = before.stdout
    process.stderr.write = before.stderr
  }
}

/** In place, because worker threads share it. */
function replaceEnvironment(env) {
  for (const name of Object.keys(process.env)) if (env[name] === undefined) delete process.env[name]
  for (const [name, value] of Object.entries(env)) if (value !== undefined) process.env[name] = value
}
