import { settingsFolder } from '#core/lib/files/paths.ts'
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
      ...(running || electron
        ? fine(running ?? `Installed at ${electron}`)
        : lacking(
            'Not installed, so the app opens in a browser window.',
            'Use an installer, or in a checkout run: npx install-electron',
          )),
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
