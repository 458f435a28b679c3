import { decodeText } from '#core/lib/documents/decode.ts'
import { fromJson } from '#core/lib/documents/parse-with-schema.ts'
import { resolvePath } from '#core/lib/files/paths.ts'
import { writeFileAtomically } from '#core/lib/files/write-file.ts'
import { chooseFile, startOf } from '#core/lib/files/write-out.ts'
import { principalOf } from '#core/lib/signing/ssh-format.ts'
import type { Owner } from '#core/storage/vault/owner.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { IDENTITY_FORMAT, type Identity, identityOf, identitySchema, isSelfSigned } from './identity.ts'

const MAX_BYTES = 16_384

export async function writeIdentity(owner: Owner, typed: string | undefined): Promise<string> {
  const out = chooseFile(typed, `${principalOf(owner.name)}.identity.json`, {
    noun: 'an identity file',
    replaces: /^\{\s*"format": "holdfast-identity-/,
  })
  writeFileAtomically(out, `${JSON.stringify(await identityOf(owner), null, 2)}\n`)
  return out
}

export async function readIdentity(typed: string): Promise<Identity> {
  const file = resolvePath(typed)
  const text = decodeText(startOf(file, MAX_BYTES))
  const format = /"format"\s*:\s*"(holdfast-identity-\d+)"/.exec(text)?.[1]
  if (format !== IDENTITY_FORMAT) {
    const cause = format
      ? `is in the format ${format}. Update Holdfast to read it.`
      : 'is not an identity file. Its owner makes one on the Team screen, or with "holdfast identity".'
    throw new HoldfastError('bad-input', `${file} ${cause}`)
  }
  const identity = fromJson(identitySchema, text)
  if (identity && isSelfSigned(identity)) return identity
  throw new HoldfastError('blocked', `${file} was altered after its owner signed it. Ask for it again.`)
}
