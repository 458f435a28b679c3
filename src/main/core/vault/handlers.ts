import type { OpenVault, vaultMethods } from '#shared/api/vault.ts'
import { recordEvent } from '../chain/events.ts'
import type { Context, Handlers } from '../context.ts'
import { settleDeadImport } from '../importers/staging.ts'
import { resolvePath } from '../paths.ts'
import { readKeys } from './key-file.ts'
import { readOwner } from './owner.ts'
import { rememberVault } from './recent.ts'
import { idleMinutesOf } from './sitting.ts'
import { changePassphrase, createVault, recoverVault, unlockVault, type Vault } from './vault.ts'

export const vaultHandlers: Omit<Handlers<typeof vaultMethods>, 'vault.openDemo'> = {
  'vault.status': ({ sitting }) => (sitting.isOpen() ? describe(sitting.vault()) : null),

  'vault.peek': (_, { vault }) => ({ protected: readKeys(resolvePath(vault)).kind === 'wrapped' }),

  async 'vault.create'(context, { vault, name, passphrase }) {
    const created = await createVault(resolvePath(vault), name, passphrase, context.ports.clock)
    const { vault: folder, fingerprint } = await beginSitting(context, created.vault)
    return { vault: folder, fingerprint, recoveryKey: created.recoveryKey }
  },

  'vault.unlock': async (context, { vault, passphrase }) =>
    beginSitting(context, await unlockVault(resolvePath(vault), passphrase, context.ports.clock)),

  'vault.recover': async (context, { vault, recoveryKey, newPassphrase }) =>
    beginSitting(
      context,
      await recoverVault(resolvePath(vault), recoveryKey, newPassphrase, context.ports.clock),
    ),

  async 'vault.changePassphrase'({ sitting }, { passphrase, newPassphrase }) {
    await changePassphrase(sitting.vault(), passphrase, newPassphrase)
    return null
  },

  async 'vault.lock'({ sitting }, { reason }) {
    await sitting.end(reason)
    return null
  },

  'vault.touch'({ sitting }) {
    sitting.touch()
    return null
  },

  'vault.configure'({ sitting, write }, settings) {
    write((tx) => recordEvent(tx, 'configured', settings))
    return describe(sitting.vault())
  },

  'vault.check': ({ runJob }, params) => runJob('check', params),
}

export async function beginSitting({ sitting, ports }: Context, vault: Vault): Promise<OpenVault> {
  await sitting.begin(vault)
  await settleDeadImport(vault)
  if (ports.window) rememberVault(ports.window.settingsFolder, vault.folder)
  return describe(vault)
}

function describe({ folder, db }: Vault): OpenVault {
  const { name, fingerprint } = readOwner(db)
  return {
    vault: folder,
    owner: name,
    fingerprint,
    idleMinutes: idleMinutesOf(db),
    protected: readKeys(folder).kind === 'wrapped',
  }
}
