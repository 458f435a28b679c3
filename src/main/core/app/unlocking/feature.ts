import { resolvePath } from '#core/lib/files/paths.ts'
import { eventRecord, recordEvent } from '#core/storage/chain/events.ts'
import type { Feature } from '#core/storage/features/feature.ts'
import { readKeys } from '#core/storage/vault/key-file.ts'
import { identityRecord } from '#core/storage/vault/owner.ts'
import {
  changePassphrase,
  createVault,
  keyFromPassphrase,
  recoverVault,
  replaceRecoveryKey,
  unlockVault,
} from '#core/storage/vault/vault.ts'
import { forgetPassphrase, keychainStatus, unlockAndRemember, unlockAsRemembered } from './keychain.ts'
import { describeVault, useVault } from './use-vault.ts'

export const unlockingFeature = {
  methods: {
    'vault.status': ({ unlocked }) => (unlocked.isOpen() ? describeVault(unlocked.vault()) : null),

    'vault.peek': (_, { vault }) => ({ protected: readKeys(resolvePath(vault)).kind === 'wrapped' }),

    async 'vault.create'(context, { vault, name, passphrase }) {
      const created = await createVault(resolvePath(vault), name, passphrase, context.ports.clock)
      if (context.ports.window)
        created.vault.db.write((tx) => recordEvent(tx, 'recovery-key', { confirmed: false }))
      const { vault: folder, fingerprint, syncedBy } = await useVault(context, created.vault)
      return { vault: folder, fingerprint, recoveryKey: created.recoveryKey, syncedBy }
    },

    'vault.unlock': async (context, { vault, passphrase }) =>
      useVault(context, await unlockVault(resolvePath(vault), passphrase, context.ports.clock)),

    'vault.recover': async (context, { vault, recoveryKey, newPassphrase }) =>
      useVault(
        context,
        await recoverVault(resolvePath(vault), recoveryKey, newPassphrase, context.ports.clock),
      ),

    async 'vault.changePassphrase'({ unlocked }, { passphrase, newPassphrase }) {
      await changePassphrase(unlocked.vault(), passphrase, newPassphrase)
      return null
    },

    'vault.replaceRecoveryKey': async ({ unlocked, ports }, { passphrase }) => ({
      recoveryKey: await replaceRecoveryKey(unlocked.vault(), passphrase, !ports.window),
    }),

    'vault.confirmRecoveryKey'({ write }) {
      write((tx) => recordEvent(tx, 'recovery-key', { confirmed: true }))
      return null
    },

    async 'vault.lock'({ unlocked }, { reason }) {
      await unlocked.end(reason)
      return null
    },

    'vault.touch'({ unlocked }) {
      unlocked.touch()
      return null
    },

    'vault.configure'({ unlocked, write }, settings) {
      write((tx) => recordEvent(tx, 'configured', settings))
      return describeVault(unlocked.vault())
    },

    'keychain.status': ({ ports }, { vault }) => keychainStatus(ports, resolvePath(vault)),

    async 'keychain.unlock'(context, { vault, passphrase }) {
      const { ports } = context
      const folder = resolvePath(vault)
      const unlocking =
        passphrase === undefined
          ? unlockAsRemembered(ports, folder)
          : unlockAndRemember(ports, folder, passphrase)
      return useVault(context, await unlocking)
    },

    'keychain.forget'({ ports }, { vault }) {
      forgetPassphrase(ports, resolvePath(vault))
      return null
    },

    'vault.rawKey': async (_, { vault, passphrase }) => ({
      key: (await keyFromPassphrase(resolvePath(vault), passphrase)).toString('hex'),
    }),
  },
  records: [eventRecord, identityRecord],
} satisfies Feature
