import { readdirSync } from 'node:fs'
import type { SandboxManager, SandboxRuntimeConfig } from '@anthropic-ai/sandbox-runtime'
import { findProgram } from './toolchain.ts'

export interface Policy {
  writable: string[]
  /** Beside the system's own programs and libraries. Nothing else can be seen. */
  readable: string[]
  /** Files inside `writable` that must stay as they are. */
  frozen: string[]
  /** Unseen even where a readable folder holds them. */
  secret: string[]
  network: boolean
}

const IS_LINUX = process.platform === 'linux'
const SYSTEM = IS_LINUX
  ? ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/nix/store', '/var/cache/fontconfig']
  : [
      '/usr',
      '/bin',
      '/sbin',
      '/System',
      '/Library/Developer',
      '/Library/Fonts',
      '/opt/homebrew',
      '/dev',
      '/private/var/select',
      '/private/var/db/timezone',
    ]
// The rest of /etc can hold keys and passwords.
const SETTINGS =
  /^(alternatives|ld\.so\..*|passwd|group|hosts|nsswitch\.conf|os-release|locale\.alias|mime\.types|protocols|services|fonts|chromium.*|java.*|python.*|perl|php|R)$/
// Not its settings.xml, which may hold passwords.
const MAVEN = ['/etc/maven/m2.conf', '/etc/maven/logging']
const FOR_THE_NETWORK = [
  '/etc/resolv.conf',
  '/run/systemd/resolve',
  '/etc/ssl/certs',
  '/etc/ssl/cert.pem',
  '/etc/pki/tls/certs',
  '/etc/pki/ca-trust',
]
// The library lets every command write here, which would let one attempt leave something for the next.
const SHARED_BY_DEFAULT = ['/tmp/claude', '/private/tmp/claude']

let loading: Promise<{ library: typeof SandboxManager; system: string[] }> | undefined

// The library is never initialised, so it starts no proxy, and a confined command has no way out at all.
async function load(): NonNullable<typeof loading> {
  const { SandboxManager: library } = await import('@anthropic-ai/sandbox-runtime')
  library.updateConfig({
    // On Linux no outside socket can be seen, and a browser needs its own.
    network: { allowAllUnixSockets: IS_LINUX } as SandboxRuntimeConfig['network'],
    filesystem: { denyRead: ['/'], allowWrite: [], denyWrite: [] },
    // It would search Holdfast's own working folder for settings files to guard, but no command can write there.
    ripgrep: { command: '/bin/sh', args: ['-c', ':'] },
    bwrapPath: findProgram('bwrap'),
  })
  const settings = readdirSync('/etc').filter((name) => SETTINGS.test(name))
  return { library, system: [...SYSTEM, ...MAVEN, ...settings.map((name) => `/etc/${name}`)] }
}

/** What the library finds missing on this machine. */
export async function missingForIsolation(): Promise<string[]> {
  loading ??= load()
  return (await (await loading).library.checkDependenciesAsync()).errors
}

/** A shell command that runs `inner` with Bash, under the policy. */
export async function confine(inner: string, policy: Policy): Promise<string> {
  loading ??= load()
  const { library, system } = await loading
  const literal = (paths: string[]): { path: string; literal: true }[] =>
    paths.map((path) => ({ path, literal: true }))
  const wrapped = await library.wrapWithSandbox(inner, '/bin/bash', {
    ...(!policy.network && { network: { allowedDomains: [], deniedDomains: [] } }),
    filesystem: {
      denyRead: ['/', ...literal([...SHARED_BY_DEFAULT, ...policy.secret])],
      allowRead: literal([
        ...system,
        ...(policy.network ? FOR_THE_NETWORK : []),
        ...policy.readable,
        ...(IS_LINUX ? [] : policy.writable),
      ]),
      allowWrite: literal(policy.writable),
      denyWrite: literal([...SHARED_BY_DEFAULT, ...policy.frozen]),
    },
  })
  library.cleanupAfterCommand()
  return wrapped
}
