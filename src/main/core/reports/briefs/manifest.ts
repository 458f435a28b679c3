import { FILE_MANAGER_LITTER } from '#core/lib/files/litter.ts'

export const BRIEF_NAMESPACE = 'holdfast-brief'
export const BRIEF_FILE = 'brief.md'
export const SIGNATURE_FILE = 'brief.md.sig'
export const SIGNERS_FILE = 'allowed_signers'
export const EVIDENCE_FILE = 'evidence.json'
export const HTML_FILE = 'brief.html'
export const PDF_FILE = 'brief.pdf'
export const COUNTERSIGN_NAMESPACE = 'holdfast-countersignature'

export function isCountersignature(name: string): boolean {
  return /^countersignature-[0-9a-f]{8}\.sig$/.test(name)
}

/** The names among `names` that a brief listing `listed` would not vouch for. */
export function strangersAmong(names: string[], listed: Iterable<string>): string[] {
  const known = new Set([BRIEF_FILE, SIGNATURE_FILE, SIGNERS_FILE, ...listed])
  return names.filter((name) => !known.has(name) && !FILE_MANAGER_LITTER.test(name))
}

/** The block that ends a brief: who signed it, and what it vouches for. */
export interface Manifest {
  principal: string
  fingerprint: string
  chainHead: string
  /** Each file beside the brief, with its SHA-256. */
  files: Map<string, string>
}

const OPENING = '```holdfast-brief-1\n'

export function renderManifest({ principal, fingerprint, chainHead, files }: Manifest): string {
  const lines = [
    `signer ${principal} ${fingerprint}`,
    `chain-head ${chainHead}`,
    ...[...files].map(([name, hash]) => `sha256 ${hash} ${name}`),
  ]
  return `${OPENING}${lines.join('\n')}\n\`\`\``
}

/** Reads the last such block. Users' text can't forge one, because their backticks are escaped. */
export function parseManifest(markdown: string): Manifest | null {
  const start = markdown.lastIndexOf(`\n${OPENING}`)
  if (start < 0) return null
  const block = markdown.slice(start)
  const [, principal, fingerprint] = /^signer (\S+) (\S+)$/m.exec(block) ?? []
  const chainHead = /^chain-head (\S+)$/m.exec(block)?.[1]
  if (!principal || !fingerprint || !chainHead) return null
  const files = [...block.matchAll(/^sha256 (\S+) ([\w.-]+)$/gm)].map(
    ([, hash = '', name = '']) => [name, hash] as const,
  )
  return { principal, fingerprint, chainHead, files: new Map(files) }
}
