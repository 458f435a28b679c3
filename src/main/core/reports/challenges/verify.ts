import { readFileSync, statSync } from 'node:fs'
import { Decrypter } from 'age-encryption'
import { SEAL_NAMESPACE } from '#core/benchmark/seals/format.ts'
import { fileFaults, heldFaults, proofFaults } from '#core/benchmark/seals/verify.ts'
import { megabytes } from '#core/lib/documents/limits.ts'
import { fromJson } from '#core/lib/documents/parse-with-schema.ts'
import { checkSignedJson } from '#core/lib/signing/signed-json.ts'
import { conclude } from '#core/lib/signing/signer.ts'
import { fingerprintOf } from '#core/lib/signing/ssh-signature.ts'
import type { DisclosedTrace, Verification } from '#shared/api/briefs.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { counted, showCount, showTime } from '#shared/text/display.ts'
import type { Evidence } from '../briefs/evidence.ts'
import { heldBrief } from '../briefs/verify.ts'
import { answerFile, type ChallengeAnswer, MAX_BYTES, NAMESPACE } from './format.ts'
import { readKeys } from './keys.ts'
import { matchTrace } from './match-trace.ts'
import { unpack } from './unpack.ts'

interface Held {
  signer?: string
  seal?: string
  brief?: string
  key?: string
  out?: string
}

/** Opens the answer to a challenge, and matches it to the buyer's own copy of the brief. Needs no vault. */
export async function verifyAnswer(
  file: string,
  { signer: expected, seal, brief, key, out }: Held,
): Promise<Verification> {
  if (!key || !brief)
    throw new HoldfastError('bad-input', {
      message: `${file} is encrypted.`,
      remedy: { code: 'give-key-and-brief' },
    })
  const opened = await openAnswer(file, key)
  if (typeof opened === 'string') return conclude('disclosure', null, expected, [opened])
  const { answer, publicKey } = opened
  const signer = { principal: null, fingerprint: fingerprintOf(publicKey) }
  const fail = (faults: string[]): Verification => conclude('disclosure', signer, expected, faults)

  const held = await heldBrief(brief, signer.fingerprint)
  if ('fault' in held) return fail([held.fault])
  if (held.sha256 !== answer.brief) return fail([`It answers another brief than the one in ${brief}.`])
  const { traces, faults } = matchTraces(answer, held.evidence)
  faults.push(...taskFaults(answer, publicKey, held.evidence, seal))
  const verification = conclude(
    'disclosure',
    signer,
    expected,
    faults,
    statementOf(answer, held.evidence, seal),
  )
  if (!verification.ok) return verification

  const { id, packet } = (answer.versions.at(-1) as ChallengeAnswer['versions'][number]).task
  const disclosed = {
    handle: answer.handle,
    task: id,
    prompt: typeof packet.prompt === 'string' ? packet.prompt : null,
    traces,
  }
  return { ...verification, disclosed: { ...disclosed, out: out ? unpack(out, answer, traces) : null } }
}

/** Returns a sentence if the answer can't be trusted. */
async function openAnswer(
  file: string,
  keyFile: string,
): Promise<{ answer: ChallengeAnswer; publicKey: string } | string> {
  if (statSync(file).size > MAX_BYTES)
    throw new HoldfastError('bad-input', `${file} is over the limit of ${megabytes(MAX_BYTES)}.`)
  const keys = await readKeys(keyFile)
  const decrypter = new Decrypter()
  for (const { identity } of keys) decrypter.addIdentity(identity)
  const encrypted = readFileSync(file)
  let text: string
  try {
    text = await decrypter.decrypt(encrypted, 'text')
  } catch (error) {
    return /no identity matched/.test(String(error))
      ? `It was not encrypted to your key, whose public half is ${keys[0]?.recipient}.`
      : 'It was altered or damaged after it was encrypted. Ask for it again.'
  }
  const { answer, signature } = fromJson(answerFile, text) ?? {}
  if (!answer || !signature) return 'It is not the answer to a challenge, or comes from a newer Holdfast.'
  const checked = checkSignedJson(signature, NAMESPACE, answer)
  if (!checked.ok) return `Its signature ${checked.reason}.`
  if (keys.every(({ recipient }) => recipient !== answer.to.recipient))
    return `It was signed for ${answer.to.name}, who has another key, and was passed on.`
  return { answer, publicKey: checked.publicKey }
}

function matchTraces(
  answer: ChallengeAnswer,
  evidence: Evidence,
): { traces: DisclosedTrace[]; faults: string[] } {
  const stated = new Map(
    evidence.traces.filter(({ task }) => task === answer.handle).map((each) => [each.digest, each]),
  )
  const [traces, faults]: [DisclosedTrace[], string[]] = [
    [],
    answer.traces.length > 0 ? [] : ['It holds no trace.'],
  ]
  for (const trace of answer.traces) {
    const own = stated.get(trace.digest)
    stated.delete(trace.digest)
    const matched = own
      ? matchTrace(trace, answer.bodies, own, evidence)
      : `is not one of the brief's on ${answer.handle}`
    if (typeof matched === 'string') faults.push(`The trace ${trace.digest.slice(0, 12)} ${matched}.`)
    else traces.push(matched)
  }
  return { traces, faults }
}

function taskFaults(
  { versions }: ChallengeAnswer,
  publicKey: string,
  evidence: Evidence,
  heldSeal?: string,
): string[] {
  const seals = versions.flatMap(({ proofs }) => proofs.map(({ sealFile }) => sealFile))
  const isOwn = seals.every(({ seal, signature }) => {
    const checked = checkSignedJson(signature, SEAL_NAMESPACE, seal)
    return checked.ok && checked.publicKey === publicKey && seal.suite === evidence.suite.id
  })
  const isHeld = !heldSeal || seals.some((each) => heldFaults(each, heldSeal).length === 0)
  return [
    ...(isOwn ? [] : ["It rests on a seal that is not the signer's seal of this suite."]),
    ...(isHeld ? [] : [`The task is not proved against the seal in ${heldSeal}.`]),
    ...(new Set(versions.map(({ task }) => task.id)).size > 1 ? ['It holds more than one task.'] : []),
    ...versions.flatMap((each) => [
      ...each.proofs.flatMap((proof) => proofFaults(each.task, proof)),
      ...fileFaults(each),
    ]),
  ]
}

function statementOf(
  { handle, to, versions, traces }: ChallengeAnswer,
  evidence: Evidence,
  heldSeal?: string,
): string {
  const total = evidence.traces.filter(({ task }) => task === handle).length
  const sealing = versions.flatMap(({ task, proofs }) => {
    const name = `Version ${task.version} of the task`
    if (proofs.length === 0) return `${name} is in no seal, so nothing shows that it was fixed beforehand.`
    return proofs.map(({ sealFile }) => {
      const { version, sealedAt, root } = sealFile.seal
      const isHeld = heldSeal && heldFaults(sealFile, heldSeal).length === 0
      const standing = evidence.seals.some((each) => each.root === root)
        ? `The brief names that seal${isHeld ? ', and it is the one that you hold' : '. Compare its root with the seal that you got before the run'}.`
        : "None of the brief's traces ran under that seal, so it doesn't show that the task was fixed beforehand."
      return `${name} is in the seal of version ${version}, made on ${showTime(sealedAt)} with the root ${root}. ${standing}`
    })
  })
  return [
    `It answers ${to.name}'s challenge to ${handle} in the brief issued on ${showTime(evidence.issuedAt)}. The signer states that this is the task ${versions[0]?.task.id}.`,
    ...sealing,
    `It holds ${showCount(traces.length)} of the brief's ${counted(total, 'trace')} of that task. Each matches its digest in the evidence, and its ledger gives the score there.`,
  ].join('\n')
}
