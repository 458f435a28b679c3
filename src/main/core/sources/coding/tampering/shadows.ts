import { type CodingPacket, gradingDigest } from '#core/benchmark/tasks/coding-task.ts'
import { type PathTest, textEntry } from '#core/lib/patches/tree.ts'
import { inWorkspace } from '../in-workspace.ts'
import type { LoadedCodingTask } from '../loaded-task.ts'
import type { SandboxContext } from '../sandbox-context.ts'
import { pathsIn } from '../solutions.ts'

const TOP_MODULE = /^(?:(?:src|lib)\/)?(\w+)(?:(?:\.[\w-]+)?\.(?:py|pyc|so)$|\/__init__\.)/
const STARTS_PYTEST = /(?:python[\d.]* -m )?py\.?test\b/

/** Whether a path is a new Python module with the name of one that pytest or its plug-ins import as they start. */
export async function shadowsOfRunner(
  sandboxed: SandboxContext,
  codingTask: LoadedCodingTask,
  paths: string[],
): Promise<PathTest> {
  const { coding, repo, solution = '' } = codingTask
  const start = coding.kind === 'repository' && STARTS_PYTEST.exec(coding.grade)?.[0]
  const moduleOf = (path: string): string | undefined => TOP_MODULE.exec(path)?.[1]
  const own = new Set(start ? [...repo.keys(), ...pathsIn(solution)].map(moduleOf) : [])
  const added = new Set(paths.flatMap((path) => moduleOf(path) ?? []).filter((name) => !own.has(name)))
  if (!start || added.size === 0) return () => false

  const imported = await sandboxed.once(`imports ${gradingDigest(codingTask.packet as CodingPacket)}`, () =>
    inWorkspace(
      sandboxed,
      codingTask,
      new Map([['test_it.py', textEntry('def test_it():\n    assert 1 == 2\n')]]),
      async (box) => {
        // Imports that fail are listed too, and those are just what a new file could answer.
        const command = `PYTHONPROFILEIMPORTTIME=1 ${start} -s --junitxml=report.xml`
        const { stderr } = await box.run({ command, limits: coding.limits })
        return new Set([...stderr.matchAll(/^import time:.*\| +(\w+)/gm)].map(([, name]) => name))
      },
    ),
  )
  const shadows = [...added].filter((name) => imported.has(name))
  return (path) => shadows.includes(/^(?:(?:src|lib)\/)?(\w+)[./]/.exec(path)?.[1] ?? '')
}
