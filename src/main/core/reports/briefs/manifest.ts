import type { FolderFormat, FolderManifest } from '#core/lib/signing/signed-folder.ts'

export const BRIEF_NAMESPACE = 'holdfast-brief'
export const BRIEF_FILE = 'brief.md'
export const SIGNATURE_FILE = 'brief.md.sig'
export const EVIDENCE_FILE = 'evidence.json'
export const HTML_FILE = 'brief.html'
export const PDF_FILE = 'brief.pdf'
export const COUNTERSIGN_NAMESPACE = 'holdfast-countersignature'

export function isCountersignature(name: string): boolean {
  return /^countersignature-[0-9a-f]{8}\.sig$/.test(name)
}

/** The block that ends a brief: who signed it, and what it vouches for. */
export interface BriefManifest extends FolderManifest {
  chainHead: string
  /** Stated from format 4 on. */
  form?: 'full' | 'anonymous'
}

export const BRIEF_FOLDER: FolderFormat<BriefManifest> = {
  kind: 'brief',
  signedFile: BRIEF_FILE,
  namespace: BRIEF_NAMESPACE,
  readManifest: parseManifest,
  mayFollow: isCountersignature,
}

const OPENING = '```holdfast-brief-1\n'

export function renderManifest({ principal, fingerprint, chainHead, form, files }: BriefManifest): string {
  const lines = [
    `signer ${principal} ${fingerprint}`,
    `chain-head ${chainHead}`,
    ...(form ? [`form ${form}`] : []),
    ...[...files].map(([name, hash]) => `sha256 ${hash} ${name}`),
  ]
  return `${OPENING}${lines.join('\n')}\n\`\`\``
}

/** Reads the last such block. Users' text can't forge one, because their backticks are escaped. */
export function parseManifest(markdown: string): BriefManifest | null {
  const start = markdown.lastIndexOf(`\n${OPENING}`)
  if (start < 0) return null
  const block = markdown.slice(start)
  const [, principal, fingerprint] = /^signer (\S+) (\S+)$/m.exec(block) ?? []
  const chainHead = /^chain-head (\S+)$/m.exec(block)?.[1]
  if (!principal || !fingerprint || !chainHead) return null
  const files = [...block.matchAll(/^sha256 (\S+) ([\w.-]+)$/gm)].map(
    ([, hash = '', name = '']) => [name, hash] as const,
  )
  const form = /^form (full|anonymous)$/m.exec(block)?.[1] as BriefManifest['form']
  return { principal, fingerprint, chainHead, form, files: new Map(files) }
}
