import { hash } from 'node:crypto'

// The tree of RFC 9162, section 2.1. The prefixes keep a leaf from passing as a node.
const LEAF = Buffer.of(0)
const NODE = Buffer.of(1)

export function leafHash(data: Uint8Array): Buffer {
  return hash('sha256', Buffer.concat([LEAF, data]), 'buffer')
}

function nodeHash(left: Buffer, right: Buffer): Buffer {
  return hash('sha256', Buffer.concat([NODE, left, right]), 'buffer')
}

/** The largest power of two below `count`. */
function leftSize(count: number): number {
  return 2 ** (31 - Math.clz32(count - 1))
}

export function merkleRoot(leaves: Buffer[]): Buffer {
  if (leaves.length <= 1) return leaves[0] ?? hash('sha256', '', 'buffer')
  const cut = leftSize(leaves.length)
  return nodeHash(merkleRoot(leaves.slice(0, cut)), merkleRoot(leaves.slice(cut)))
}

/** The sibling hashes from the leaf up to the root. */
export function merkleProof(leaves: Buffer[], index: number): Buffer[] {
  if (leaves.length <= 1) return []
  const cut = leftSize(leaves.length)
  const left = leaves.slice(0, cut)
  const right = leaves.slice(cut)
  return index < cut
    ? [...merkleProof(left, index), merkleRoot(right)]
    : [...merkleProof(right, index - cut), merkleRoot(left)]
}

/** The root that a proof leads to, or `null` where it doesn't fit a tree of `count` leaves. */
export function rootFromProof(leaf: Buffer, index: number, count: number, proof: Buffer[]): Buffer | null {
  if (index < 0 || index >= count) return null
  const sibling = proof.at(-1)
  if (count === 1 || !sibling) return count === 1 && !sibling ? leaf : null
  const cut = leftSize(count)
  const isLeft = index < cut
  const below = rootFromProof(
    leaf,
    isLeft ? index : index - cut,
    isLeft ? cut : count - cut,
    proof.slice(0, -1),
  )
  return below && (isLeft ? nodeHash(below, sibling) : nodeHash(sibling, below))
}
