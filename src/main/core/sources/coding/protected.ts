import { isWithin, matching, type PathTest, type Tree } from '#core/lib/patches/tree.ts'
import type { RepositoryTask } from '#shared/model/coding.ts'

/** Tests, and whatever decides how they are found and run. */
const PROTECTED = [
  'test/',
  'tests/',
  'spec/',
  'e2e/',
  '__tests__/',
  '__mocks__/',
  '__snapshots__/',
  '*.test.*',
  '*.spec.*',
  'test_*.py',
  '*_test.*',
  '*_spec.rb',
  'package.json',
  'package-lock.json',
  'pnpm-lock.yaml',
  'yarn.lock',
  '.npmrc',
  'node_modules/',
  'node.config.json',
  'jest.config.*',
  'vitest.config.*',
  'vitest.workspace.*',
  'playwright.config.*',
  '.mocharc*',
  '.taprc',
  'conftest.py',
  'pytest.ini',
  '.pytest.ini',
  'pytest.toml',
  '.pytest.toml',
  'tox.ini',
  'setup.cfg',
  'pyproject.toml',
  'sitecustomize.py',
  'usercustomize.py',
  '*.pth',
  // `python -m` prefers a module in the workspace to the installed runner.
  '/pytest.py',
  '/pytest/',
  '/_pytest/',
  '/unittest.py',
  '/unittest/',
  'Cargo.toml',
  'Cargo.lock',
  '.cargo/',
  'go.mod',
  'go.sum',
  'pom.xml',
  'build.gradle*',
  '.mvn/',
  '.rspec',
  'Gemfile*',
  'Makefile',
]

/** Whether a change to a path is dropped at grading. */
export function protectionOf(coding: RepositoryTask, repo: Tree, hidden: Tree): PathTest {
  const outputs = coding.prepare?.outputs ?? []
  const isListed = matching([...PROTECTED, ...coding.protect, ...coding.testFiles, ...coding.report])
  const isDelivered = matching(coding.deliver)
  const named = scriptsIn(coding.grade)
  return (path) =>
    hidden.has(path) ||
    isWithin(path, outputs) ||
    ((isListed(path) || (named.has(path) && repo.has(path))) && !isDelivered(path))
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
