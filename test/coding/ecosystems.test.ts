import { expect, test } from 'vitest'
import { findProgram } from '#core/lib/sandbox/toolchain.ts'
import { gitRepo } from '#test/git-repo.ts'
import { IS_LONG_RUN } from '#test/paths.ts'
import { openTestVault } from '#test/vault.ts'

const suite = 'fixes'
const workspaces = (more) => ({
  start: {
    'package.json': {
      name: 'top',
      private: true,
      workspaces: ['packages/*'],
      scripts: { test: 'node --test packages/app/test/*.js' },
    },
    'packages/sums/package.json': { name: 'sums-of-top', version: '1.0.0' },
    'packages/sums/index.js': 'exports.add = (a, b) => a - b\n',
    'packages/app/package.json': { name: 'app', version: '1.0.0', dependencies: { 'sums-of-top': '1.0.0' } },
    ...more,
  },
  fix: {
    'packages/sums/index.js': 'exports.add = (a, b) => a + b\n',
    'packages/app/test/add.js':
      "const { it } = require('node:test')\nit('adds', () => require('node:assert').equal(require('sums-of-top').add(2, 3), 5))\n",
  },
})
const POM = `<project><modelVersion>4.0.0</modelVersion><groupId>example</groupId><artifactId>sums</artifactId><version>1</version>
<properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
<dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version><scope>test</scope></dependency></dependencies></project>\n`

const PROJECTS = [
  {
    name: 'Python in a src folder, with a generated version file',
    program: 'python3',
    start: {
      'pyproject.toml':
        '[project]\nname = "sums"\ndynamic = ["version"]\nscripts.sums = "sums:main"\n[tool.hatch.build.hooks.vcs]\nversion-file = "src/sums/_version.py"\n',
      'src/sums/__init__.py':
        'from ._version import __version__\n\ndef add(a, b):\n    return a - b\n\ndef main():\n    print(add(2, 3))\n',
    },
    fix: {
      'src/sums/__init__.py':
        'from ._version import __version__\n\ndef add(a, b):\n    return a + b\n\ndef main():\n    print(add(2, 3))\n',
      'tests/test_add.py':
        'import importlib.metadata, os, pytest, subprocess\n\ndef test_adds():\n    assert importlib.metadata.version("sums")\n    assert subprocess.check_output("sums") == b"5\\n"\n    # Or every start would compile the packages again.\n    compiled = open(pytest.__cached__, "rb").read()\n    assert int.from_bytes(compiled[8:12], "little") == int(os.stat(pytest.__file__).st_mtime)\n',
    },
  },
  { name: 'npm with workspaces', program: 'npm', ...workspaces({}) },
  {
    name: 'Yarn with workspaces',
    program: 'npm',
    isSlow: true,
    ...workspaces({ 'yarn.lock': '# yarn lockfile v1\n' }),
  },
  {
    name: 'pnpm with workspaces',
    isSlow: true,
    program: 'npm',
    ...workspaces({
      'pnpm-workspace.yaml': 'packages:\n  - packages/*\n',
      'packages/app/package.json': { name: 'app', dependencies: { 'sums-of-top': 'workspace:*' } },
      'pnpm-lock.yaml':
        "lockfileVersion: '9.0'\nsettings: { autoInstallPeers: true, excludeLinksFromLockfile: false }\nimporters:\n  .: {}\n  packages/sums: {}\n  packages/app:\n    dependencies:\n      sums-of-top: { specifier: 'workspace:*', version: 'link:../sums' }\n",
    }),
  },
  {
    name: 'Go',
    program: 'go',
    isCostly: true,
    start: {
      'go.mod': 'module example.test/sums\n\ngo 1.21\n',
      'sum.go': 'package sums\n\nfunc Add(a, b int) int { return a - b }\n',
      'sum_test.go': 'package sums\n\nimport "testing"\n\nfunc TestOld(t *testing.T) {}\n',
    },
    fix: {
      'sum.go': 'package sums\n\nfunc Add(a, b int) int { return a + b }\n',
      'sum_test.go':
        'package sums\n\nimport "testing"\n\nfunc TestSum(t *testing.T) {\n\tt.Run("adds", func(t *testing.T) {\n\t\tif Add(2, 3) != 5 {\n\t\t\tt.Fail()\n\t\t}\n\t})\n}\n',
    },
  },
  {
    name: 'Cargo',
    program: 'cargo',
    start: {
      'Cargo.toml':
        '[package]\nname = "sums"\nversion = "0.1.0"\nedition = "2021"\n\n[dev-dependencies]\nitoa = "1"\n',
      'src/lib.rs': 'pub fn add(a: i32, b: i32) -> i32 { a - b }\n',
    },
    fix: {
      'src/lib.rs': 'pub fn add(a: i32, b: i32) -> i32 { a + b }\n',
      'tests/sum.rs':
        '#[test]\nfn adds() { assert_eq!(itoa::Buffer::new().format(sums::add(2, 3)), "5"); }\n',
    },
  },
  {
    name: 'Maven',
    program: 'mvn',
    isCostly: true,
    start: {
      'pom.xml': POM,
      'src/main/java/Sums.java': 'public class Sums { static int add(int a, int b) { return a - b; } }\n',
    },
    fix: {
      'src/main/java/Sums.java': 'public class Sums { static int add(int a, int b) { return a + b; } }\n',
      'src/test/java/SumsTest.java':
        'import org.junit.*;\n\npublic class SumsTest {\n  @Test public void adds() { Assert.assertEquals(5, Sums.add(2, 3)); }\n  String joined(String each) { return each PIECES; }\n}\n'.replace(
          'PIECES',
          '+ each'.repeat(2500),
        ),
    },
  },
]

for (const { name, program, start, fix, isSlow, isCostly } of PROJECTS) {
  test.skipIf(!findProgram(program) || (isSlow && !IS_LONG_RUN))(
    `${name} is mined with nothing but an approval`,
    { timeout: 400_000 },
    async () => {
      const { repo, commit } = gitRepo()
      commit('Start', start)
      commit('The sum is a difference', fix)
      const { call } = await openTestVault()
      expect(await call('tasks.mine', { suite, repo, approve: true })).toMatchObject({
        skipped: [],
        tasks: [{ turnGreen: [expect.stringMatching(/adds$/)], stayGreen: [] }],
      })
      // The check compiles everything as often again.
      if (isCostly && !IS_LONG_RUN) return
      expect(await call('suites.check', { suite, repeats: 1 })).toMatchObject({
        findings: [],
        trials: [{ hasControls: true }],
      })
    },
  )
}
