import { z } from 'zod'
import { fromJson } from '#core/lib/documents/parse-with-schema.ts'
import type { Tree } from '#core/lib/patches/tree.ts'
import { type TreeFile, textEntry } from '#core/lib/patches/tree.ts'
import { canonicalJson } from '#core/lib/signing/canonical.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { Preparation } from '#shared/model/coding.ts'

const named = z.record(z.string(), z.string()).default({})
const manifestSchema = z.object({
  scripts: named,
  dependencies: named,
  devDependencies: named,
  optionalDependencies: named,
})

// Without scripts, because a package's own would look for sources that a preparation isn't given.
const INSTALLERS = {
  'package-lock.json': 'npm ci --ignore-scripts',
  'npm-shrinkwrap.json': 'npm ci --ignore-scripts',
  'pnpm-lock.yaml': 'pnpm install --frozen-lockfile --ignore-scripts',
  'yarn.lock': 'yarn install --frozen-lockfile --ignore-scripts',
}

export const MANIFESTS: string[] = ['package.json', ...Object.keys(INSTALLERS)]

export function manifestOf(tree: Tree): z.output<typeof manifestSchema> {
  const manifest = fromJson(manifestSchema, tree.get('package.json')?.content ?? '{}')
  if (manifest) return manifest
  throw new HoldfastError('bad-input', "The commit's package.json, or its parent's, is not a valid one.")
}

export function dependencyList(tree: Tree): string {
  const { dependencies, devDependencies, optionalDependencies } = manifestOf(tree)
  return canonicalJson({ ...optionalDependencies, ...devDependencies, ...dependencies })
}

/** `command` stands in for the usual one. */
export function preparationOf(repo: Tree, command: string | undefined): Preparation | undefined {
  const isVendored = repo.keys().some((path) => path.startsWith('node_modules/'))
  if (isVendored || dependencyList(repo) === '{}') return undefined
  const usual = Object.entries(INSTALLERS).find(([lockfile]) => repo.has(lockfile))?.[1]
  return {
    command: command ?? usual ?? 'npm install --ignore-scripts',
    inputs: MANIFESTS.filter((path) => repo.has(path)),
    outputs: ['node_modules'],
  }
}

// What a package.json says of its tools and its release, and not of how its code behaves.
const NOT_OF_PRODUCT =
  /^(version|scripts|\w*[dD]ependencies|packageManager|jest|mocha|ava|vitest|c8|nyc|prettier|eslintConfig|pnpm|resolutions|overrides)$/
const LOCKFILE = /(lock(\.json|\.yaml)?|\.sum|shrinkwrap\.json)$/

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
