import { z } from 'zod'
import { fromJson } from '#core/lib/documents/parse-with-schema.ts'
import { type TreeFile, textEntry } from '#core/lib/patches/tree.ts'
import { canonicalJson } from '#core/lib/signing/canonical.ts'

// What a package.json says of its tools and its release, and not of how its code behaves.
const NOT_OF_PRODUCT =
  /^(version|scripts|\w*[dD]ependencies|packageManager|jest|mocha|ava|vitest|c8|nyc|prettier|eslintConfig|pnpm|resolutions|overrides)$/
const LOCKFILE = /(lock(\.json|\.yaml)?|\.sum|shrinkwrap\.json|go\.mod)$/

function fieldsOf(file: TreeFile | undefined, ofProduct: boolean): Record<string, unknown> {
  const fields = Object.entries(fromJson(z.record(z.string(), z.unknown()), file?.content ?? '{}') ?? {})
  return Object.fromEntries(fields.filter(([name]) => NOT_OF_PRODUCT.test(name) !== ofProduct))
}

/** Whether a change to a manifest may be part of the fix, as against one to its version, its dependencies or its tests' set-up. */
export function changesProduct(
  path: string,
  before: TreeFile | undefined,
  after: TreeFile | undefined,
): boolean {
  if (LOCKFILE.test(path)) return false
  // Its own version is the first that a POM states.
  const isOnlyRelease = (pom: TreeFile | undefined): string =>
    String(pom?.content).replace(/<version>.*?<\/version>/, '')
  if (path.endsWith('pom.xml')) return isOnlyRelease(before) !== isOnlyRelease(after)
  if (path.endsWith('package.json'))
    return canonicalJson(fieldsOf(before, true)) !== canonicalJson(fieldsOf(after, true))
  const [old, now] = [before, after].map((file) =>
    String(file?.content ?? '')
      .split(/^(?=\[)/m)
      .filter((section) => !/^\[[^\]]*(test|coverage|dev|tox|ruff|mypy)/.test(section))
      .join('')
      .replace(/^\s*version\s*=.*$/gm, '')
      .trim(),
  )
  return old !== now
}

/** A package.json with the commit's dependencies and tools, and the rest as it was. */
export function withoutProductChanges(before: TreeFile | undefined, after: TreeFile | undefined): TreeFile {
  return textEntry(`${JSON.stringify({ ...fieldsOf(before, true), ...fieldsOf(after, false) }, null, 2)}\n`)
}
