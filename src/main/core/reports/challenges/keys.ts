import { Encrypter, generateIdentity, identityToRecipient } from 'age-encryption'
import { decodeText } from '#core/lib/documents/decode.ts'
import { resolvePath } from '#core/lib/files/paths.ts'
import { writeFileAtomically } from '#core/lib/files/write-file.ts'
import { chooseFile, startOf } from '#core/lib/files/write-out.ts'
import { HoldfastError } from '#shared/api/result.ts'

const MAX_KEY_FILE_BYTES = 65_536

/** A key file as `age-keygen` writes one. It never replaces another, which may be all that opens an answer. */
export async function makeKey(typed: string): Promise<{ out: string; recipient: string }> {
  const out = chooseFile(typed, 'buyer.key', { noun: 'a key' })
  const identity = await generateIdentity()
  const recipient = await identityToRecipient(identity)
  writeFileAtomically(out, `# public key: ${recipient}\n${identity}\n`, 0o600)
  return { out, recipient }
}

export async function readKeys(typed: string): Promise<{ identity: string; recipient: string }[]> {
  const file = resolvePath(typed)
  const identities = decodeText(startOf(file, MAX_KEY_FILE_BYTES)).match(/AGE-SECRET-KEY-[0-9A-Z-]+/g)
  if (!identities)
    throw new HoldfastError(
      'bad-input',
      `${file} is not a key file: it has no line that starts with AGE-SECRET-KEY.`,
    )
  try {
    return await Promise.all(
      identities.map(async (identity) => ({ identity, recipient: await identityToRecipient(identity) })),
    )
  } catch {
    throw new HoldfastError('bad-input', `The key in ${file} is damaged.`)
  }
}

export function encrypterTo(recipient: string): Encrypter {
  // The text is never repeated, since it may be a secret key.
  if (/AGE-SECRET-KEY/i.test(recipient))
    throw new HoldfastError(
      'bad-input',
      "That is the buyer's secret key. Ask them to make a new one, and to send only its public key, which starts with age1.",
    )
  const encrypter = new Encrypter()
  try {
    encrypter.addRecipient(recipient)
  } catch {
    throw new HoldfastError(
      'bad-input',
      'The buyer\'s public key is mistyped, or is not one of age\'s, which start with age1. They make one with "holdfast challenge key" or age-keygen.',
    )
  }
  return encrypter
}
