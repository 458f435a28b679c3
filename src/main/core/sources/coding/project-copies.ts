import { existsSync, globSync, readdirSync, readFileSync, realpathSync } from 'node:fs'
import { basename, join } from 'node:path'
import { z } from 'zod'
import { fromJson } from '#core/lib/documents/parse-with-schema.ts'
import { addedLines } from '#core/lib/patches/patch.ts'
import { isPlainPath, readInside, type Tree, walk } from '#core/lib/patches/tree.ts'
import type { LoadedCodingTask } from './loaded-task.ts'
import { tellingLines } from './quoting.ts'
import type { SandboxContext } from './sandbox-context.ts'

const SYSTEM_LIBRARIES = ['/usr/lib', '/usr/local/lib', '/usr/share', '/opt/homebrew/lib']
const PACKAGE_FOLDERS = [
  'python*/{site,dist}-packages',
  'python*/{site,dist}-packages/*/_vendor',
  'node_modules',
  'nodejs',
]
const NOT_A_PACKAGE = /^(tests?|testing|docs?|examples?|scripts|setup|conftest|noxfile|tasks|test_.*)$/
const manifest = z.object({
  name: z.string().optional(),
  dependencies: z.record(z.string(), z.unknown()).default({}),
})

/** The folders in sight of a task's commands that hold installed packages. `prepared` holds its preparation's outputs. */
export function packageFoldersOf(
  sandboxed: SandboxContext,
  { programs, coding }: LoadedCodingTask,
  prepared: string | undefined,
): Promise<string[]> {
  return sandboxed.once(`package folders ${programs} ${prepared}`, async () => {
    const { readable } = sandboxed.sandbox.toolchain(programs)
    const outputs = prepared ? (coding.prepare?.outputs ?? []).map((output) => join(prepared, output)) : []
    const under = (top: string, patterns: string[]): string[] =>
      globSync(patterns, { cwd: top }).map((path) => join(top, path))
    const found = [
      ...[...SYSTEM_LIBRARIES, ...readable]
        .flatMap((top) => [top, ...under(top, PACKAGE_FOLDERS)])
        .filter(
          (path) =>
            !SYSTEM_LIBRARIES.includes(path) &&
            !/\/(bin|lib|lib64|libexec|include|share|conf|pkg|src|ssl)$/.test(path),
        ),
      ...readable.flatMap((top) =>
        under(
          top,
          PACKAGE_FOLDERS.map((each) => `lib/${each}`),
        ),
      ),
      ...outputs.flatMap((top) => [
        top,
        ...under(top, [`lib/${PACKAGE_FOLDERS[0]}`, '{*,@*/*,.pnpm/*}/node_modules']),
      ]),
    ]
    return [...new Set(found.filter(existsSync).map((path) => realpathSync(path)))]
  })
}

/** Installed copies of the project under test, which may be of a later release and so hold the fix. */
export async function copiesOfProject(
  sandboxed: SandboxContext,
  codingTask: LoadedCodingTask,
  prepared: string | undefined,
): Promise<string[]> {
  const { python, node } = namesOfProject(codingTask.repo)
  if (codingTask.coding.kind !== 'repository' || python.length + node.length === 0) return []
  const folders = await packageFoldersOf(sandboxed, codingTask, prepared)
  const copies = await sandboxed.once(`copies ${python} ${node} ${folders}`, async () =>
    folders
      .flatMap((folder) =>
        /^node(js|_modules)$/.test(basename(folder))
          ? node.map((name) => join(folder, name))
          : modulesIn(folder, python),
      )
      .filter(isRealFolderOrFile),
  )
  return copies.filter(
    (copy) =>
      !(
        prepared &&
        copy.startsWith(prepared) &&
        isNeededByAnother(copy, node) &&
        !holdsFix(copy, codingTask)
      ),
  )
}

function namesOfProject(repo: Tree): { python: string[]; node: string[] } {
  const python = new Set<string>()
  const node = new Set<string>()
  for (const [path, { content }] of repo) {
    const [, name] =
      /^(?:(?:src|lib|python)\/)?(\w+)(?:\.py|\/__init__\.py)$/.exec(path) ??
      /^src\/(\w+)\/\w+\.py$/.exec(path) ??
      []
    if (name && !NOT_A_PACKAGE.test(name)) python.add(name)
    const own =
      /^((packages|apps|libs)\/[^/]+\/)?package\.json$/.test(path) && fromJson(manifest, content)?.name
    if (own && isPlainPath(own)) node.add(own)
  }
  return { python: [...python], node: [...node] }
}

/** With their compiled forms. */
function modulesIn(folder: string, names: string[]): string[] {
  return [folder, join(folder, '__pycache__')].flatMap((each) =>
    namesIn(each)
      .filter((entry) => names.includes(entry.split('.')[0] ?? ''))
      .map((entry) => join(each, entry)),
  )
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder)
  } catch {
    return []
  }
}

/** A link leads to the workspace's own package, or to a copy that is found where it lies. */
function isRealFolderOrFile(path: string): boolean {
  return existsSync(path) && realpathSync(path) === path
}

/** A test runner may itself depend on an earlier release of the project, and would not start without it. */
function isNeededByAnother(copy: string, names: string[]): boolean {
  const modules = copy.slice(0, copy.indexOf('/node_modules/') + '/node_modules'.length)
  return globSync(['{*,@*/*}/package.json', '.pnpm/*/node_modules/{*,@*/*}/package.json'], {
    cwd: modules,
  }).some((path) =>
    names.some(
      (name) =>
        copy.endsWith(`/${name}`) &&
        name in (fromJson(manifest, readFileSync(join(modules, path)))?.dependencies ?? {}),
    ),
  )
}

function holdsFix(copy: string, codingTask: LoadedCodingTask): boolean {
  const fixes = linesOfFix(codingTask)
  return walk(copy).some(({ path }) => {
    const text = String(readInside(copy, path, 2 ** 22)?.content ?? '')
    return fixes.some(({ lines }) => lines.every((line) => text.includes(line)))
  })
}

const LINES_COMPARED = 3

/** For each file that the reference solution changes, its longest lines that the snapshot has nowhere in that file. */
export function linesOfFix({ repo, solution = '' }: LoadedCodingTask): { path: string; lines: string[] }[] {
  return [...Map.groupBy(addedLines(solution), ([path]) => path)].flatMap(([path, added]) => {
    const before = String(repo.get(path)?.content ?? '')
    const lines = added
      .map(([, line]) => line.trim())
      .filter((line) => tellingLines(line).length > 0 && !before.includes(line))
    return lines.length > 0 && /\.(py|[cm]?[jt]sx?|go|rs|java|rb|sh)$/.test(path)
      ? { path, lines: [...new Set(lines)].sort((a, b) => b.length - a.length).slice(0, LINES_COMPARED) }
      : []
  })
}
