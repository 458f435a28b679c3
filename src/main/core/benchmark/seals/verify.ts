import { readFileSync, statSync } from 'node:fs'
import { decodeText } from '#core/lib/documents/decode.ts'
import { parseJson } from '#core/lib/documents/parse-json.ts'
import { canonicalJson, sha256 } from '#core/lib/signing/canonical.ts'
import { rootFromProof } from '#core/lib/signing/merkle.ts'
import { checkSignedJson } from '#core/lib/signing/signed-json.ts'
import { conclude } from '#core/lib/signing/signer.ts'
import { fingerprintOf } from '#core/lib/signing/ssh-signature.ts'
import type { Verification } from '#shared/api/briefs.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { TaskPacket } from '#shared/model/task.ts'
import { counted, showTime } from '#shared/text/display.ts'
import {
  type DisclosureFile,
  disclosureFile,
  type Proof,
  SEAL_NAMESPACE,
  type SealFile,
  sealFile,
  taskLeaf,
} from './format.ts'

const MAX_BYTES = 256 * 2 ** 20

/** Checks a seal, or a disclosure against its seal. `heldSeal` is the file that the buyer got before the run. */
export function verifySealed(
  path: string,
  expectedSigner: string | undefined,
  heldSeal: string | undefined,
): Verification {
  const { kind, value } = readDocument(path)
  const disclosure = kind === 'disclosure' ? disclosureFile.safeParse(value).data : undefined
  const file = kind === 'seal' ? sealFile.safeParse(value).data : disclosure?.sealFile
  if (!file) return conclude(kind, null, expectedSigner, ['It is damaged, or comes from a newer Holdfast.'])
  const checked = checkSignedJson(file.signature, SEAL_NAMESPACE, file.seal)
  if (!checked.ok) return conclude(kind, null, expectedSigner, [`The seal's signature ${checked.reason}.`])

  const faults = [
    ...(disclosure ? disclosureFaults(disclosure) : []),
    ...(heldSeal ? heldFaults(file, heldSeal) : []),
  ]
  const { suite, version, tasks, sealedAt, root } = file.seal
  const sealed = `${counted(tasks, 'task')} of ${suite} version ${version}, sealed on ${showTime(sealedAt)} with the root ${root}`
  const caution = heldSeal
    ? 'That is the seal that you hold.'
    : 'Compare that root with the seal that you got before the run.'
  const statement = disclosure
    ? `The task ${disclosure.task.id} is ${tasks > 1 ? 'one of ' : ''}the ${sealed}. ${caution}`
    : `It commits to ${sealed}.`
  return conclude(
    kind,
    { principal: null, fingerprint: fingerprintOf(checked.publicKey) },
    expectedSigner,
    faults,
    statement,
  )
}

function disclosureFaults(disclosure: DisclosureFile): string[] {
  const faults = proofFaults(disclosure.task, disclosure)
  return faults.length > 0 ? faults : fileFaults(disclosure)
}

export function proofFaults(
  task: DisclosureFile['task'],
  { salt, index, proof, sealFile: { seal } }: Proof,
): string[] {
  const root = rootFromProof(
    taskLeaf(salt, task),
    index,
    seal.tasks,
    proof.map((hash) => Buffer.from(hash, 'hex')),
  )
  return root?.toString('hex') === seal.root
    ? []
    : ["The task and its proof do not lead to the seal's root: this is not the task that was sealed."]
}

export function fileFaults({ task, files }: Pick<DisclosureFile, 'task' | 'files'>): string[] {
  const listed = (task.packet as Partial<TaskPacket>).files ?? []
  const strays = Object.keys(files).filter((hash) => listed.every((file) => file.sha256 !== hash))
  return [
    ...listed
      .filter((file) => sha256(Buffer.from(files[file.sha256] ?? '', 'base64')) !== file.sha256)
      .map(({ path }) => `The file ${path} is missing or was changed.`),
    ...strays.map(() => 'It holds a file that was not sealed with the task.'),
  ]
}

export function heldRoot(heldSeal: string): string | undefined {
  return sealFile.safeParse(readDocument(heldSeal).value).data?.seal.root
}

export function heldFaults(file: SealFile, heldSeal: string): string[] {
  const held = sealFile.safeParse(readDocument(heldSeal).value).data
  return held && canonicalJson(held) === canonicalJson(file)
    ? []
    : [`Its seal is not the one in ${heldSeal}.`]
}

function readDocument(path: string): { kind: 'seal' | 'disclosure'; value: unknown } {
  const text = statSync(path).size <= MAX_BYTES ? decodeText(readFileSync(path)) : ''
  if (!/"holdfast-(seal|disclosure)-\d/.test(text)) {
    const advice = /\.zip$/i.test(path) ? ' Unzip it, and name the folder.' : ''
    throw new HoldfastError('bad-input', `${path} is not a brief's folder, a seal or a disclosure.${advice}`)
  }
  const kind = text.includes('"holdfast-disclosure-') ? 'disclosure' : 'seal'
  try {
    const value = parseJson(text)
    canonicalJson(value)
    return { kind, value }
  } catch {
    return { kind, value: null }
  }
}
