import { parseArgs } from 'node:util'
import { deriveAhead } from '#core/storage/vault/derive-key.ts'

// Deriving the vault's key takes as long as loading the rest, so where the passphrase is at hand, both go on at once.
const { values, positionals } = parseArgs({ strict: false, options: { vault: { type: 'string' } } })
const vault = values.vault || process.env.HOLDFAST_VAULT
const passphrase = process.env.HOLDFAST_PASSPHRASE
if (
  typeof vault === 'string' &&
  passphrase &&
  positionals.length > 0 &&
  !values.help &&
  !values['passphrase-file']
)
  deriveAhead(vault, passphrase)

await (await import('./main.ts')).main(import.meta.url)
