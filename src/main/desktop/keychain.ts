import { safeStorage } from 'electron'
import type { Keychain } from '#core/storage/features/ports.ts'

const NO_KEYRING = 'No keyring answered, so a remembered passphrase would not be protected.'

export const systemKeychain: Keychain = {
  async obstacle() {
    if (!(await safeStorage.isAsyncEncryptionAvailable())) return "The system's keychain is not available."
    if (process.platform !== 'linux') return null
    if (['basic_text', 'unknown'].includes(safeStorage.getSelectedStorageBackend())) return NO_KEYRING
    // Without a working keyring, Chromium falls back to a key that is the same everywhere, and marks the result v10.
    return (await safeStorage.encryptStringAsync('trial')).toString('latin1', 0, 3) === 'v10'
      ? NO_KEYRING
      : null
  },
  seal: (secret) => safeStorage.encryptStringAsync(secret),
  open: async (sealed) => (await safeStorage.decryptStringAsync(Buffer.from(sealed))).result,
}
