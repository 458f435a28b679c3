import { spawn } from 'node:child_process'
import type { Command } from 'commander'
import { createCore } from '#core/app/create-core.ts'
import { resolvePath, settingsFolder } from '#core/lib/files/paths.ts'
import { unwrap } from '#shared/api/result.ts'
import { openAppWindow } from '../../browser/app-window.ts'
import { findChromium } from '../../browser/find-chromium.ts'
import type { BrowserHost } from '../../browser/server.ts'
import { portsFor } from '../../bundle.ts'
import { type Cli, example } from '../cli.ts'
import { findElectron } from '../find-electron.ts'
import { print, warn } from '../terminal.ts'

interface Options {
  browser?: boolean
  window: boolean
}

// An Electron that ends badly this soon never showed a window.
const STARTUP_MS = 10_000
const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

export function addOpenCommand(program: Command, cli: Cli): void {
  program
    .command('open')
    .description('open the app')
    .option('--browser', 'use a Chromium window even where Electron is installed')
    .option('--no-window', 'only serve the app, and print its URL')
    .addHelpText('after', example('open', 'open --vault ~/Holdfast/vault --no-window'))
    .action(async (options: Options) => {
      const named = cli.options().vault || process.env.HOLDFAST_VAULT
      const vault = named ? resolvePath(named) : null
      const hasDisplay =
        process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY)
      if (!options.window) return serve(cli, vault, null)
      if (!hasDisplay)
        return serve(cli, vault, { chromium: undefined, why: 'There is no display to open a window on' })
      const why = options.browser ? 'You passed --browser' : await tryElectron(cli, vault)
      const chromium = findChromium()
      if (why !== null)
        await serve(cli, vault, { chromium, why: chromium ? why : `${why}, and no Chromium was found` })
    })
}

/** Runs the desktop app until it is closed, or returns why it can't be run. */
async function tryElectron({ bundle }: Cli, vault: string | null): Promise<string | null> {
  const electron = findElectron(bundle.root)
  if (!electron) return "Electron's binary is not installed"
  const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env
  const started = Date.now()
  const app = spawn(electron, [bundle.root, ...(vault ? [`--vault=${vault}`] : [])], {
    stdio: 'inherit',
    env,
  })
  const stop = (): void => void app.kill()
  for (const signal of STOP_SIGNALS) process.on(signal, stop)
  const code = await new Promise<number | null>((done) => app.on('error', () => done(null)).on('exit', done))
  for (const signal of STOP_SIGNALS) process.off(signal, stop)
  return code !== 0 && !app.killed && Date.now() - started < STARTUP_MS ? 'Electron could not start' : null
}

async function serve(
  cli: Cli,
  vault: string | null,
  window: { chromium: string | undefined; why: string } | null,
): Promise<void> {
  const core = createCore({
    ...portsFor(cli.bundle),
    window: { settingsFolder: settingsFolder(), requestedVault: vault },
  })
  const stopped = new Promise<void>((done) => {
    for (const signal of STOP_SIGNALS) process.on(signal, () => done())
  })
  const hasPassphrase = cli.options().passphraseFile !== undefined || process.env.HOLDFAST_PASSPHRASE
  const peeked = vault && (await cli.call('vault.peek', { vault }).catch(() => null))
  if (peeked && (hasPassphrase || !peeked.protected)) {
    unwrap(
      await core.call('vault.unlock', { vault, passphrase: peeked.protected ? await cli.passphrase() : '' }),
    )
  }
  // Loaded only here: importing node:http adds a tenth of a second to the start of every command.
  const { startBrowserHost } = await import('../../browser/server.ts')
  const host = await startBrowserHost(core, cli.bundle.renderer)
  try {
    if (window?.chromium) {
      warn(`${window.why}, so Holdfast opens in a Chromium window.`)
      if (process.platform === 'darwin')
        warn('Closing that window ends nothing here: quit its browser, or press Ctrl-C.')
      if (await showWindow(window.chromium, host, stopped)) return
    }
    if (window)
      warn(
        `${window.chromium ? 'Chromium could not start' : window.why}. Open this address in a browser on this computer; Ctrl-C stops Holdfast.`,
      )
    print(cli.options().json ? JSON.stringify({ url: host.url }) : host.url)
    await stopped
  } finally {
    await core.close()
    await host.close()
  }
}

/** False if the browser failed, in which case the app is still being served. */
async function showWindow(chromium: string, host: BrowserHost, stopped: Promise<void>): Promise<boolean> {
  const window = openAppWindow(chromium, host.ticket())
  const ended = await Promise.race([window.closed, stopped.then(() => true)])
  window.close()
  await window.closed
  return ended
}
