import { type Stats, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { settingsFolder } from '#core/lib/files/paths.ts'
import { isRestrictedByAppArmor } from '#core/lib/sandbox/advice.ts'
import type { Ports } from '#core/storage/features/ports.ts'
import type { Diagnosis } from '#shared/api/app.ts'
import { messageOf } from '#shared/api/result.ts'

type Finding = Omit<Diagnosis, 'name'>

const fine = (found: string): Finding => ({ ok: true, found, advice: null })
const lacking = (found: string, advice: string): Finding => ({ ok: false, found, advice })

export async function diagnose(ports: Ports): Promise<Diagnosis[]> {
  const { electron, browser } = ports.findHosts()
  const running = process.versions.electron
  return [
    // Under too old a Node the launcher has already found another, or said what to install.
    { name: 'Node', ...fine(`${process.version}, at ${process.execPath}`) },
    {
      name: 'Electron',
      ...(running ? fine(running) : diagnoseElectron(electron, isRestrictedByAppArmor())),
    },
    {
      name: 'Browser',
      ...(browser
        ? fine(browser)
        : lacking(
            'No Chromium, Chrome, Edge or Brave was found.',
            'Install one, or name it in HOLDFAST_CHROMIUM. Without Electron, the window and PDF briefs need it.',
          )),
    },
    { name: 'Isolation', ...(await isolation()) },
    { name: 'Keychain', ...(await keychain(ports)) },
  ]
}

export function diagnoseElectron(electron: string | undefined, isRestricted: boolean): Finding {
  if (!electron)
    return lacking(
      'Not installed, so the app opens in a browser window.',
      'Use an installer, or in a checkout run: npx install-electron',
    )
  const helper = join(dirname(electron), 'chrome-sandbox')
  const isSetuidRoot = (stats?: Stats): boolean => stats?.uid === 0 && (stats.mode & 0o4000) !== 0
  return isRestricted && !isSetuidRoot(statSync(helper, { throwIfNoEntry: false }))
    ? lacking(
        `Installed at ${electron}, but AppArmor stops its sandbox from starting, as Ubuntu does from 24.04.`,
        `Install the .deb, or open the browser window with --browser, or run: sudo chown root ${helper} && sudo chmod 4755 ${helper}`,
      )
    : fine(`Installed at ${electron}`)
}

async function isolation(): Promise<Finding> {
  const { NoIsolation, openSandbox } = await import('#core/lib/sandbox/sandbox.ts')
  try {
    await (await openSandbox(settingsFolder(), new AbortController().signal)).close()
    return fine('A trial command ran in the sandbox.')
  } catch (error) {
    return lacking(
      "Coding tasks can't run here.",
      error instanceof NoIsolation ? error.advice : messageOf(error),
    )
  }
}

async function keychain({ window }: Ports): Promise<Finding> {
  if (!window?.keychain)
    return lacking(
      'Only the desktop app can use it.',
      `Type the passphrase${window ? '' : ', or for scripts use --passphrase-file'}. Settings in the desktop app shows whether it works.`,
    )
  const obstacle = await window.keychain.obstacle()
  return obstacle
    ? lacking(
        obstacle,
        'Unlock your keychain; on Linux, start GNOME Keyring or KWallet. The passphrase always works.',
      )
    : fine('It can remember a passphrase.')
}
