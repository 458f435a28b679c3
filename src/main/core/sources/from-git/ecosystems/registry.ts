import type { Tree } from '#core/lib/patches/tree.ts'
import { cargo } from './cargo.ts'
import type { Ecosystem } from './ecosystem.ts'
import { go } from './go.ts'
import { maven } from './maven.ts'
import { node } from './node.ts'
import { python } from './python.ts'

/** In order, since a project in another language often has a package.json or a requirements.txt for its tools. */
const ECOSYSTEMS: Ecosystem[] = [go, cargo, maven, python, node]

/** The one that a typed command belongs to, or else the first that the tree has. */
export function ecosystemOf(tree: Tree, typed: string | undefined): Ecosystem | undefined {
  const present = ECOSYSTEMS.filter((each) => each.isIn(tree))
  if (typed === undefined) return present[0]
  return (
    ECOSYSTEMS.find(
      ({ commands }) =>
        commands.test(typed) && (present.length === 0 || present.some((each) => each.commands === commands)),
    ) ?? present.find((each) => each === node)
  )
}
