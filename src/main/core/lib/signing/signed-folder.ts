import { latin1toString } from '@exodus/bytes/single-byte.js'
import { decodeText } from '../documents/decode.ts'
import { FILE_MANAGER_LITTER } from '../files/litter.ts'
import { lineEndHint } from './signer.ts'
import { allowedSigners, type ByteArray } from './ssh-format.ts'
import { checkSignature, fingerprintOf, sha256 } from './web-crypto.ts'

// A folder in which one file is signed, and lists the signer and the hash of each other file.
// Free of Node, so that the verifier page can check one.

export const SIGNERS_FILE = 'allowed_signers'

export interface FolderManifest {
  principal: string
  fingerprint: string
  /** Each file beside the signed one, with its SHA-256. */
  files: Map<string, string>
}

export interface FolderFormat<Manifest extends FolderManifest = FolderManifest> {
  kind: 'brief' | 'dossier'
  signedFile: string
  namespace: string
  readManifest(signedText: string): Manifest | null
  /** Whether a file may be added after signing, as a countersignature may. */
  mayFollow?(name: string): boolean
}

export interface FolderReader {
  names: string[]
  read(name: string): Promise<ByteArray | null>
}

export type CheckedFolder<Manifest> =
  | { kind: 'unsigned'; fault: string }
  | {
      kind: 'signed'
      signed: ByteArray
      signer: { principal: string; fingerprint: string }
      manifest: Manifest
      /** The listed files that are as signed. Each was read once, so what is used is what was hashed. */
      files: Map<string, ByteArray>
      faults: string[]
    }

export function signatureFileOf({ signedFile }: FolderFormat): string {
  return `${signedFile}.sig`
}

/** The files among `names` that are neither listed nor part of the signature. */
export function strangersAmong(format: FolderFormat, names: string[], listed: Iterable<string>): string[] {
  const known = new Set([format.signedFile, signatureFileOf(format), SIGNERS_FILE, ...listed])
  return names.filter((name) => !known.has(name) && !FILE_MANAGER_LITTER.test(name))
}

/** The signature is checked first, and only then is anything in the folder believed. */
export async function checkSignedFolder<Manifest extends FolderManifest>(
  format: FolderFormat<Manifest>,
  folder: FolderReader,
): Promise<CheckedFolder<Manifest>> {
  const { kind, signedFile, namespace } = format
  const signatureFile = signatureFileOf(format)
  const unsigned = (fault: string): CheckedFolder<Manifest> => ({ kind: 'unsigned', fault })
  const signed = await folder.read(signedFile)
  const signature = await folder.read(signatureFile)
  if (!signed || !signature) return unsigned(`${signed ? signatureFile : signedFile} is missing.`)
  const checked = await checkSignature(exactText(signature), namespace, signed)
  if (!checked.ok)
    return unsigned(
      `${signatureFile} ${checked.reason}.${lineEndHint(decodeText(signed), decodeText(signature))}`,
    )
  const manifest = format.readManifest(decodeText(signed))
  if (!manifest)
    return unsigned(
      `${signedFile} has no list of files that this Holdfast can read. It may come from a newer one.`,
    )

  const signer = { principal: manifest.principal, fingerprint: await fingerprintOf(checked.publicKey) }
  const faults: string[] = []
  if (manifest.fingerprint !== signer.fingerprint)
    faults.push(`${signedFile} names the signer ${manifest.fingerprint}, but another key signed it.`)
  if (
    exactText(await folder.read(SIGNERS_FILE)) !==
    allowedSigners(signer.principal, namespace, checked.publicKey)
  )
    faults.push(`${SIGNERS_FILE} is missing, or does not hold exactly the signer that the ${kind} names.`)
  const files = new Map<string, ByteArray>()
  for (const [name, hash] of manifest.files) {
    const content = await folder.read(name)
    if (!content) faults.push(`${name} is missing.`)
    else if ((await sha256(content)) !== hash) faults.push(`${name} was changed after signing.`)
    else files.set(name, content)
  }
  for (const name of strangersAmong(format, folder.names, manifest.files.keys()))
    if (!format.mayFollow?.(name))
      faults.push(`${name} is not part of the signed ${kind}. Move it out of the folder.`)
  return { kind: 'signed', signed, signer, manifest, files, faults }
}

/** No hash covers a signature or the list of signers, so every byte of them must count, as it does for OpenSSH. */
export function exactText(bytes: ByteArray | null): string {
  return latin1toString(bytes ?? new Uint8Array())
}
