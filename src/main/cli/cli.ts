import { type Command, InvalidArgumentError } from 'commander'
import { type Core, createCore } from '#core/app/create-core.ts'
import type { Call } from '#shared/api/index.ts'
import type { Page } from '#shared/api/method.ts'
import { HoldfastError, unwrap } from '#shared/api/result.ts'
import { type Bundle, portsFor } from '../bundle.ts'
import { TERMINAL_REMEDIES } from './remedies.ts'
import { readSecret } from './secrets.ts'
import { clearProgress, print, printJson, showProgress } from './terminal.ts'

export const EXIT = { done: 0, refused: 1, badInput: 2, interrupted: 130 } as const

interface GlobalOptions {
  vault?: string
  passphraseFile?: string
  json?: boolean
}

/** What every command gets: the core, and the conventions that all commands share. */
export interface Cli {
  bundle: Bundle
  core: Core
  call: Call
  /** For a method that takes a `job`: shows its progress, and Ctrl-C cancels it cleanly. */
  callLong: Call
  options(): GlobalOptions
  vault(): string
  passphrase(confirm?: boolean): Promise<string>
  unlock(): Promise<void>
  /** Prints the value under `--json`, else the text for people. */
  report(value: unknown, text: () => string): void
}

export function createCli(program: Command, bundle: Bundle): Cli {
  const core = createCore(portsFor(bundle))
  const call = (async (method, input) => unwrap(await core.call(method, input), TERMINAL_REMEDIES)) as Call
  const options = (): GlobalOptions => program.opts()
  const vault = (): string => {
    const folder = options().vault || process.env.HOLDFAST_VAULT
    if (!folder) throw new HoldfastError('bad-input', 'Name the vault with --vault DIR or HOLDFAST_VAULT.')
    return folder
  }
  const passphrase = (confirm = false): Promise<string> =>
    readSecret({
      name: 'passphrase',
      file: options().passphraseFile,
      flag: '--passphrase-file',
      variable: 'HOLDFAST_PASSPHRASE',
      confirm,
    })
  return {
    bundle,
    core,
    call,
    options,
    vault,
    passphrase,
    async callLong(method, input) {
      const cancel = (): void => void call('jobs.cancel', { job: 'cli' })
      const unsubscribe = core.subscribe((event) => event.type === 'job.progress' && showProgress(event))
      process.on('SIGINT', cancel).on('SIGTERM', cancel).on('SIGHUP', cancel)
      try {
        return await call(method, { ...input, job: 'cli' })
      } finally {
        process.off('SIGINT', cancel).off('SIGTERM', cancel).off('SIGHUP', cancel)
        unsubscribe()
        clearProgress()
      }
    },
    async unlock() {
      const peeked = await call('vault.peek', { vault: vault() })
      await call('vault.unlock', { vault: vault(), passphrase: peeked.protected ? await passphrase() : '' })
    },
    report: (value, text) => (options().json ? printJson(value) : print(text())),
  }
}

export async function allPages<Item>(
  fetch: (page: { after: number; limit: number }) => Promise<Page<Item>>,
): Promise<Item[]> {
  const pages: Item[][] = []
  for (let after: number | null = 0; after !== null; ) {
    const page = await fetch({ after, limit: 2000 })
    pages.push(page.items)
    after = page.next
  }
  return pages.flat()
}

export function example(...commands: string[]): string {
  return `\nExample:\n${commands.map((command) => `  holdfast ${command}`).join('\n')}`
}

/** Parses an option's value. */
export function number(text: string): number {
  const value = Number(text.trim() || Number.NaN)
  if (!Number.isFinite(value)) throw new InvalidArgumentError(`"${text}" is not a number.`)
  return value
}
