import { posix } from 'node:path'
import { z } from 'zod'
import { fromJson } from '#core/lib/documents/parse-with-schema.ts'
import type { Tree } from '#core/lib/patches/tree.ts'
import { canonicalJson } from '#core/lib/signing/canonical.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { digestOf, type Ecosystem, pathsNamed, textAt } from './ecosystem.ts'

const named = z.record(z.string(), z.string()).default({})
const manifestSchema = z.object({
  scripts: named,
  dependencies: named,
  devDependencies: named,
  optionalDependencies: named,
  packageManager: z.string().default(''),
  workspaces: z
    .union([
      z.array(z.string()),
      z.object({ packages: z.array(z.string()) }).transform(({ packages }) => packages),
    ])
    .default([]),
})
const RUNS_TESTS =
  /\b(vitest(?! bench)|jest|mocha|react-scripts test|ava|tape?|uvu)\b|\s--test\b|^(node|tsx|sh|bash) \S*test/
const LOCKFILES = ['package-lock.json', 'npm-shrinkwrap.json', 'pnpm-lock.yaml', 'yarn.lock']
const SETTINGS = /^(pnpm-workspace\.yaml|patches\/.*\.patch|\.yarn\/patches\/.*)$/

export function manifestOf(tree: Tree, path = 'package.json'): z.output<typeof manifestSchema> {
  const manifest = fromJson(manifestSchema, tree.get(path)?.content ?? '{}')
  if (manifest) return manifest
  throw new HoldfastError('bad-input', `The commit's ${path}, or its parent's, is not a valid one.`)
}

/** The top package.json, and those of its workspaces. */
function manifestsOf(tree: Tree): string[] {
  const listed = [
    ...(/^packages:\n((?:[ -].*\n?)*)/m.exec(textAt(tree, 'pnpm-workspace.yaml'))?.[1] ?? '').matchAll(
      /- *['"]?([^'"\s]+)/g,
    ),
  ]
  const patterns = [...manifestOf(tree).workspaces, ...listed.map(([, pattern = '']) => pattern)].map(
    (each) => each.replace(/^(!?)\.\/|\/$/g, '$1'),
  )
  const isListed = (folder: string, excluding: boolean): boolean =>
    patterns.some(
      (pattern) =>
        pattern.startsWith('!') === excluding && posix.matchesGlob(folder, pattern.replace('!', '')),
    )
  return pathsNamed(tree, 'package.json').filter(
    (path) =>
      path === 'package.json' ||
      (isListed(posix.dirname(path), false) && !isListed(posix.dirname(path), true)),
  )
}

function dependencies(tree: Tree): string {
  return canonicalJson(
    manifestsOf(tree).map((path) => {
      const { dependencies: own, devDependencies, optionalDependencies } = manifestOf(tree, path)
      return { ...optionalDependencies, ...devDependencies, ...own }
    }),
  )
}

/** Without scripts, because a package's own would look for sources that a preparation isn't given. npx fetches the manager that the project names. */
function installerOf(tree: Tree): string {
  const stated = (name: string): string | undefined =>
    new RegExp(`^${name}@(\\d[\\w.-]*)`).exec(manifestOf(tree).packageManager)?.[1]
  if (tree.has('package-lock.json') || tree.has('npm-shrinkwrap.json')) return 'npm ci --ignore-scripts'
  if (tree.has('pnpm-lock.yaml')) {
    const byLockfile =
      { 5: '7', 6: '8' }[Number(/lockfileVersion: '?(\d+)/.exec(textAt(tree, 'pnpm-lock.yaml'))?.[1])] ?? '10'
    return `npx --yes pnpm@${stated('pnpm') ?? byLockfile} install --frozen-lockfile --ignore-scripts`
  }
  if (!tree.has('yarn.lock')) return 'npm install --ignore-scripts'
  return /^__metadata:/m.test(textAt(tree, 'yarn.lock'))
    ? `YARN_NODE_LINKER=node-modules npx --yes --package @yarnpkg/cli-dist@${stated('yarn') ?? '4'} yarn install --immutable --mode=skip-build`
    : 'npx --yes yarn@1 install --frozen-lockfile --ignore-scripts'
}

export const node: Ecosystem = {
  name: 'Node.js',
  commands: /\b(np[mx]|pnpm|yarn|node|vitest|jest|mocha|tsx)\b/,
  isIn: (tree) => tree.has('package.json'),
  isManifest: (path) => /(^|\/)package\.json$/.test(path) || LOCKFILES.includes(path) || SETTINGS.test(path),
  dependencies,
  environment(tree) {
    const manifests = manifestsOf(tree)
    const { scripts } = manifestOf(tree)
    const others = [...tree.keys()].filter((path) => LOCKFILES.includes(path) || SETTINGS.test(path))
    const isVendored = tree.keys().some((path) => path.startsWith('node_modules/'))
    const isNeeded = !isVendored && (manifests.length > 1 || /"/.test(dependencies(tree)))
    // npm's lockfile repeats the project's own version, twice, at its top.
    const locked = others.map((path) =>
      textAt(tree, path).replace(
        /^( {2}| {6})"version": "[^"]*",\n(?= {2}"lockfileVersion"| {6}"(?!resolved))/gm,
        '',
      ),
    )
    const hasScript = scripts.test !== undefined && !scripts.test.includes('no test specified')
    const runner = ['vitest', 'jest', 'mocha'].find((name) => dependencies(tree).includes(`"${name}"`))
    // A wrapper such as ts-scripts starts the runner itself, and passes on no option to report each test.
    const isWrapped = hasScript && runner && !Object.values(scripts).some((script) => RUNS_TESTS.test(script))
    return {
      test: hasScript && !isWrapped ? 'npm test' : (runner ?? 'node --test'),
      toolchain: ['node'],
      prepare: isNeeded
        ? {
            command: installerOf(tree),
            inputs: [...manifests, ...others],
            outputs: manifests.map((path) => posix.join(posix.dirname(path), 'node_modules')),
            env: { PATH: '{workspace}/node_modules/.bin:{path}' },
            digest: digestOf(dependencies(tree) + locked.join('')),
          }
        : undefined,
      warnings:
        isNeeded && !others.some((path) => LOCKFILES.includes(path))
          ? ['There is no lockfile, so another vault may install other versions of the dependencies.']
          : [],
    }
  },
}
