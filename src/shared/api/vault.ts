import { z } from 'zod'
import { job, label, path, takes } from './method.ts'

export interface OpenVault {
  vault: string
  owner: string
  fingerprint: string
  /** Minutes without input before the window locks; 0 means never. */
  idleMinutes: number
  /** False for a demo vault, whose key lies beside it. */
  protected: boolean
  /** The sync service that seems to copy its folder. */
  syncedBy: string | null
  /** Its recovery key was shown, and nobody confirmed that they kept it. */
  lacksRecoveryKey?: true
}

export interface ChainProblem {
  kind: 'database' | 'broken-link' | 'altered-row' | 'missing-row' | 'unrecorded-row' | 'missing-head'
  message: string
}

export interface CheckReport {
  ok: boolean
  chains: number
  links: number
  head: string
  /** How many of the briefs given it was checked against, and how many traces' content was erased. */
  briefs: number
  erased: number
  /** The earliest comes first. */
  problems: ChainProblem[]
}

/** A damaged database's chains are not walked. */
export function damageReport(problems: ChainProblem[]): CheckReport {
  return { ok: false, chains: 0, links: 0, head: '', briefs: 0, erased: 0, problems }
}

export const passphrase = z.string().max(1024)
const newPassphrase = passphrase.min(1, 'must not be empty')

export const vaultMethods = {
  'vault.status': takes({}).returns<OpenVault | null>(),
  'vault.peek': takes({ vault: path }).returns<{ protected: boolean }>(),
  'vault.create': takes({ vault: path, name: label, passphrase: newPassphrase }).returns<{
    vault: string
    fingerprint: string
    recoveryKey: string
    syncedBy: string | null
  }>(),
  'vault.unlock': takes({ vault: path, passphrase: passphrase.default('') }).returns<OpenVault>(),
  'vault.recover': takes({
    vault: path,
    recoveryKey: z.string().max(200),
    newPassphrase,
  }).returns<OpenVault>(),
  'vault.openDemo': takes({ vault: path }).returns<OpenVault & { suite: string }>(),
  /** Adds the demo's suites to the open vault, but for any whose id it has. */
  'vault.addDemo': takes({ job }).returns<{ suite: string; added: string[] }>(),
  'vault.changePassphrase': takes({ passphrase, newPassphrase }).returns<null>(),
  'vault.replaceRecoveryKey': takes({ passphrase }).returns<{ recoveryKey: string }>(),
  'vault.confirmRecoveryKey': takes({}).returns<null>(),
  /** A lock because the user is away lets runs go on; one by hand pauses them. */
  'vault.lock': takes({ reason: z.enum(['user', 'idle']).default('user') }).returns<null>(),
  /** Tells the core that a person is at the window, which puts off the idle lock. */
  'vault.touch': takes({}).returns<null>(),
  'vault.configure': takes({ idleMinutes: z.number().min(0).max(1440) }).returns<OpenVault>(),
  /** Leaves the database unopened, so that it serves a damaged vault too. */
  'vault.rawKey': takes({ vault: path, passphrase: passphrase.default('') }).returns<{ key: string }>(),
  /** `briefs` are the folders of briefs that this vault signed. */
  'vault.check': takes({ briefs: z.array(path).max(1000).default([]), job }).returns<CheckReport>(),
}
