import { isWithin, matching, type PathTest, type Tree } from '#core/lib/patches/tree.ts'
import type { RepositoryTask } from '#shared/model/coding.ts'

export const isTestPath: PathTest = matching([
  ...['test/', 'tests/', 'spec/', 'e2e/', '__tests__/', '__mocks__/', '__snapshots__/'],
  ...['*.test.*', '*.spec.*', 'test_*.py', '*_test.*', '*_spec.rb'],
])

/** They hold a project's own facts beside its runner's settings, so a fix may need to change one. */
export const isManifest: PathTest = matching([
  ...[
    'package.json',
    'setup.cfg',
    'pyproject.toml',
    'Cargo.toml',
    'go.mod',
    'pom.xml',
    'build.gradle*',
    'Gemfile',
    'Makefile',
  ],
  ...['package-lock.json', 'pnpm-lock.yaml', 'yarn.lock', 'Cargo.lock', 'go.sum', 'Gemfile*'],
])

export const isRunnerSetting: PathTest = matching([
  ...[
    '.npmrc',
    'node.config.json',
    'jest.config.*',
    'vitest.config.*',
    'vitest.workspace.*',
    'playwright.config.*',
    '.mocharc*',
    '.taprc',
  ],
  ...[
    'conftest.py',
    'pytest.ini',
    '.pytest.ini',
    'pytest.toml',
    '.pytest.toml',
    'tox.ini',
    '.cargo/',
    '.mvn/',
    '/.holdfast/',
    '.rspec',
  ],
])

/** Runners read these too, but so does the project's own build. */
export const isSharedSetting: PathTest = matching([
  ...[
    'vite.config.*',
    'babel.config.*',
    '.babelrc*',
    '.swcrc',
    'jest.setup.*',
    'vitest.setup.*',
    'setupTests.*',
  ],
  ...['go.work', 'junit-platform.properties'],
])

/** What a runner would load in place of, or beside, its own code. */
export const isShadow: PathTest = matching([
  ...['node_modules/', 'sitecustomize.py', 'usercustomize.py', '*.pth', '/*.dist-info/', '/src/*.dist-info/'],
  ...['/pytest.py', '/pytest/', '/_pytest/', '/pluggy.py', '/pluggy/', '/unittest.py', '/unittest/'],
  ...['**/java/org/junit/', '**/java/org/opentest4j/', '**/META-INF/services/org.junit.*'],
])

const isCompiled = matching(['__pycache__/', '*.egg-info/'])

export const DROPPED_AS = {
  replaced: 'the hidden tests replace it',
  test: 'it is a test',
  manifest: 'it is a manifest, which decides how the tests run',
  setting: 'it holds settings of the test runner',
  shadow: 'the test runner would load it in place of its own code',
  report: 'it is where the test runner writes its report',
  script: 'it is the script that runs the tests',
  installed: 'it is among the prepared dependencies',
  compiled: 'it is made by a build',
  listed: 'the task protects it',
}

/** Why a change to a path is dropped at grading, if it is. `needed` are the paths that the reference solution writes. */
export function protectionOf(
  coding: RepositoryTask,
  repo: Tree,
  hidden: Tree,
  needed: string[] = [],
): (path: string) => string | undefined {
  const isDelivered = matching(coding.deliver)
  const named = scriptsIn(coding.grade)
  const rules: [PathTest, string][] = [
    [matching(coding.report), DROPPED_AS.report],
    [isShadow, DROPPED_AS.shadow],
    [isRunnerSetting, DROPPED_AS.setting],
    [(path) => named.has(path) && repo.has(path) && !isTestPath(path), DROPPED_AS.script],
    [isTestPath, DROPPED_AS.test],
    [matching(coding.testFiles), DROPPED_AS.test],
    [isManifest, DROPPED_AS.manifest],
    [matching(coding.protect), DROPPED_AS.listed],
    [(path) => isSharedSetting(path) && !needed.includes(path), DROPPED_AS.setting],
    [(path) => isCompiled(path) && !needed.includes(path), DROPPED_AS.compiled],
  ]
  return (path) => {
    if (hidden.has(path)) return DROPPED_AS.replaced
    if (isWithin(path, coding.prepare?.outputs)) return DROPPED_AS.installed
    return isDelivered(path) ? undefined : rules.find(([applies]) => applies(path))?.[1]
  }
}

/** The scripts that a command starts, itself or through an interpreter. A compiler's sources are not among them. */
function scriptsIn(command: string): Set<string> {
  const scripts = command.split(/[;&|\n()]+/).flatMap((part) => {
    const [program = '', ...rest] = part
      .split(/[\s'"]+/)
      .filter((word) => word && !/^(\w+=|-|do$|then$|exec$)/.test(word))
    return /^(\.|source|(ba|da|z)?sh|node|python[\d.]*|ruby|perl|php)$/.test(program)
      ? rest.slice(0, 1)
      : [program]
  })
  return new Set(scripts.map((script) => script.replace(/^\.\//, '')))
}
