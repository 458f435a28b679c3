import { cpSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { sha256 } from '#core/lib/signing/canonical.ts'
import { allowedSigners } from '#core/lib/signing/ssh-format.ts'
import { signMessage } from '#core/lib/signing/ssh-signature.ts'
import { parseManifest, renderManifest } from '#core/reports/briefs/manifest.ts'
import { readOwner } from '#core/storage/vault/owner.ts'
import { ROOT } from './paths.ts'
import { scratch } from './scratch.ts'

/** Three models on twelve tasks with three seeds, which meet every control. The two leaders can't be told apart. */
export function soundRows(changes = {}) {
  const models = { dear: [72, 0.21345], cheap: [71, 0.04321], weak: [40, 0.01234] }
  return Object.entries(models).flatMap(([model, [level, costUsd]], place) =>
    Array.from({ length: 36 }, (_, index) => {
      const task = Math.floor(index / 3)
      const score = level + ((task * (5 + 2 * place)) % 13) - 6 + (index % 3)
      return {
        ...{
          task: `ticket-number-${task}`,
          model,
          score,
          passed: score >= 70,
          costUsd,
          latencyMs: 4321 + index,
        },
        ...{ split: task < 4 ? 'public' : 'holdout', domain: task % 2 ? 'billing' : 'shipping' },
        ...{
          traceId: `${model}-${index}`,
          runSeed: 7770 + (index % 3),
          modelVersion: '2026-09',
          source: 'harness',
        },
        ...{ createdAt: '2026-12-01T00:00:00Z', reviewerNote: 'Read.', retirementStatus: 'active' },
        ...changes,
      }
    }),
  )
}

/** What a dishonest signer would do: changes a file, and then hashes and signs the folder properly. */
export function editAndSign(db, folder, name, edit) {
  const read = (file) => readFileSync(join(folder, file), 'utf8')
  const edited = edit(read(name))
  if (edited === read(name)) throw new Error(`The edit left ${name} as it was`)
  writeFileSync(join(folder, name), edited)
  const manifest = parseManifest(read('brief.md'))
  const files = new Map(
    [...manifest.files.keys()].map((file) => [file, sha256(readFileSync(join(folder, file)))]),
  )
  const markdown = read('brief.md').replace(renderManifest(manifest), renderManifest({ ...manifest, files }))
  writeFileSync(join(folder, 'brief.md'), markdown)
  writeFileSync(
    join(folder, 'brief.md.sig'),
    signMessage(readOwner(db).seed, 'holdfast-brief', Buffer.from(markdown)),
  )
}

/** A copy of a released brief that this vault's owner has signed, since its own signer's key is gone. */
export function adoptBrief(db, released) {
  const folder = scratch()
  cpSync(join(ROOT, 'test/released', released), folder, {
    recursive: true,
    filter: (path) => !path.includes('countersignature'),
  })
  const { fingerprint, publicKey } = readOwner(db)
  const signer = parseManifest(readFileSync(join(folder, 'brief.md'), 'utf8'))
  writeFileSync(
    join(folder, 'allowed_signers'),
    allowedSigners(signer.principal, 'holdfast-brief', publicKey),
  )
  for (const name of ['brief.md', 'evidence.json'])
    editAndSign(db, folder, name, (text) => text.replaceAll(signer.fingerprint, fingerprint))
  return folder
}
