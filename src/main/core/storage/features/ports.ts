import type { PathKind } from '#shared/api/app.ts'

/** What a host lends the core. */
export interface Ports {
  clock(): Date
  /** The module that worker threads run: `src/main/worker.ts` or its bundle. */
  workerPath: string
  /** The folder of example suites, which the demo is built from. */
  examples: string
  /** The folder of what the app ships and users don't copy. */
  resources: string
  /** The built page that verifies a brief in a browser. */
  verifier: string
  printPdf(html: string): Promise<Uint8Array>
  /** The programs that can show the window. */
  findHosts(): { electron: string | undefined; browser: string | undefined }
  /** Absent on the command line. */
  window?: WindowPorts
}

export interface WindowPorts {
  settingsFolder: string
  requestedVault: string | null
  choosePaths?(kind: PathKind, title: string, defaultPath?: string): Promise<string[]>
  takeOpenedPacks?(): string[]
  keychain?: Keychain
}

/** The system's store of secrets, which only the desktop app can reach. */
export interface Keychain {
  /** Why it would not protect a secret, or `null`. */
  obstacle(): Promise<string | null>
  seal(secret: string): Promise<Uint8Array>
  open(sealed: Uint8Array): Promise<string>
}
