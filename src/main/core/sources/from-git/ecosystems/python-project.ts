import { asText, dig, listOf, recordOf, textOf } from '#core/lib/documents/loose.ts'
import type { Tree } from '#core/lib/patches/tree.ts'
import { textAt, tomlAt } from './ecosystem.ts'

// What a Python project says of itself, read without running its build.

const REQUIREMENT_FILES =
  /^((tests?\/|requirements\/)?(requirements([-_](dev|tests?|testing|ci))?|(dev|tests?)[-_]requirements)|requirements\/(base|dev|tests?|testing))\.txt$/
const LOCKFILES = ['uv.lock', 'poetry.lock', 'pdm.lock']
// Tools that no test imports, and that are slow to install.
const NOT_FOR_TESTS =
  /^(tox|nox|pre-commit|ruff|black|flake8|pylint|isort|mypy|pyright|ty|types|bump2?version|bump-my-version|twine|build|wheel|sphinx|furo|mkdocs|mkdocstrings|coveralls|codecov|python)(-|$)(?!-?(dateutil|dotenv|multipart|json|slugify|magic))/

export function isPythonManifest(path: string): boolean {
  return REQUIREMENT_FILES.test(path) || ['pyproject.toml', 'setup.cfg', ...LOCKFILES].includes(path)
}

export interface PythonProject {
  name: string
  /** `null` where the build takes it from Git or from the code. */
  version: string | null
  python: string
  requirements: string[]
  /** NAME==VERSION from its lockfile. */
  pins: string[]
  /** NAME = MODULE:FUNCTION, by group. */
  entryPoints: Record<string, string[]>
  versionFile: string | null
}

const nameIn = (requirement: string): string =>
  (/^[\w.-]+/.exec(requirement)?.[0] ?? '').toLowerCase().replace(/[_.]+/g, '-')

export function pythonProjectIn(tree: Tree): PythonProject {
  const { project, tool, 'dependency-groups': groups } = tomlAt(tree, 'pyproject.toml')
  const poetry = dig(tool, 'poetry')
  const [setup, settings] = [textAt(tree, 'setup.py'), textAt(tree, 'setup.cfg')]
  const stated = (field: string): string | null =>
    new RegExp(`\\b${field}\\s*=\\s*['"]([^'"]+)['"]`).exec(setup)?.[1] ??
    new RegExp(`^${field} *= *([^\\s:]+(?: *, *\\S+)*) *$`, 'm').exec(settings)?.[1] ??
    null
  const listed = (field: string): string[] => [
    ...[
      ...(
        new RegExp(`\\b${field}['"]?\\s*[=:]\\s*\\[((?:[^\\][]|\\[[^\\]]*\\])*)\\]`).exec(setup)?.[1] ?? ''
      ).matchAll(/(['"])(.+?)\1/g),
    ].map(([, , each = '']) => each),
    ...iniList(settings, field),
  ]
  const name = textOf(dig(project, 'name') ?? dig(poetry, 'name')) ?? stated('name') ?? 'project'

  const extras = { ...recordOf(dig(project, 'optional-dependencies')), ...recordOf(groups) }
  const wanted = new Set(Object.keys(extras).filter((each) => /test|^(dev|cli|all)$/.test(each)))
  const expanded = (entry: unknown): string[] => {
    const included =
      textOf(dig(entry, 'include-group')) ??
      (nameIn(asText(entry)) === nameIn(name) ? /\[(.*)\]/.exec(asText(entry))?.[1] : null)
    for (const each of included?.split(',') ?? []) wanted.add(each.trim())
    return included ? [] : [asText(entry)]
  }
  const ofExtras = wanted
    .values()
    .flatMap((extra) => listOf(extras[extra]).flatMap(expanded))
    .toArray()
  const ofPoetry = [
    dig(poetry, 'dependencies'),
    dig(poetry, 'dev-dependencies'),
    ...['dev', 'test', 'tests'].map((each) => dig(poetry, 'group', each, 'dependencies')),
  ]
  const requirements = [
    ...listOf(dig(project, 'dependencies')).map(asText),
    ...ofExtras,
    ...ofPoetry.flatMap((each) => Object.keys(recordOf(each))),
    ...['install_requires', 'tests_require', 'tests?', 'testing'].flatMap(listed),
    ...[...tree.keys()]
      .filter((path) => REQUIREMENT_FILES.test(path))
      .flatMap((path) => textAt(tree, path).split('\n')),
    ...iniList(/^\[testenv\]\r?\n(?:(?!\[).*\r?\n?)*/m.exec(textAt(tree, 'tox.ini'))?.[0] ?? '', 'deps'),
    'pytest',
  ]
    .map((line) => line.replace(/(^|\s)#.*|\s*\\$/, '').trim())
    .filter((line) => /^[A-Za-z0-9][\w.-]*\s*(\[[^\]]*\])?\s*([<>=!~;(][^{}]*)?$/.test(line))
    .filter((line) => nameIn(line) !== nameIn(name) && !NOT_FOR_TESTS.test(nameIn(line)))

  const locked = Map.groupBy(
    LOCKFILES.flatMap((path) => listOf(tomlAt(tree, path).package)),
    (each) => asText(dig(each, 'name')),
  )
  const pairs = (table: unknown): string[] =>
    Object.entries(recordOf(table)).map(([key, value]) => `${key} = ${asText(value)}`)
  return {
    name,
    version: textOf(dig(project, 'version') ?? dig(poetry, 'version')) ?? stated('version'),
    python:
      textOf(dig(project, 'requires-python') ?? dig(poetry, 'dependencies', 'python')) ??
      stated('python_requires') ??
      '',
    requirements: [...new Set(requirements)].sort(),
    // A lockfile for several Pythons may hold several versions of a package, and any of those will do.
    pins: [...locked]
      .filter(([each]) => nameIn(each) !== nameIn(name))
      .flatMap(([each, entries]) => {
        const versions = entries
          .flatMap((entry) => textOf(dig(entry, 'version')) ?? [])
          .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))
        return versions.length === 0
          ? []
          : versions.length === 1
            ? `${each}==${versions[0]}`
            : `${each}>=${versions[0]},<=${versions.at(-1)}`
      }),
    entryPoints: {
      ...Object.fromEntries(
        Object.entries(recordOf(dig(project, 'entry-points'))).map(([group, table]) => [group, pairs(table)]),
      ),
      console_scripts: [
        ...pairs(dig(project, 'scripts')),
        ...pairs(dig(poetry, 'scripts')),
        ...listed('console_scripts'),
      ],
    },
    versionFile:
      textOf(
        dig(tool, 'hatch', 'build', 'hooks', 'vcs', 'version-file') ??
          dig(tool, 'setuptools_scm', 'version_file') ??
          dig(tool, 'setuptools_scm', 'write_to') ??
          dig(tool, 'pdm', 'version', 'write_to'),
      ) ??
      /['"](?:write_to|version_file)['"]:\s*['"]([^'"]+)/.exec(setup)?.[1] ??
      null,
  }
}

function iniList(text: string, field: string): string[] {
  return (new RegExp(`^${field} *=(.*(?:\\n[ \\t]+.*)*)`, 'm').exec(text)?.[1] ?? '')
    .split('\n')
    .flatMap((line) => line.trim() || [])
}
