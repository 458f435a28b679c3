import type { Tree } from '#core/lib/patches/tree.ts'
import { describeStop } from '#core/lib/sandbox/supervise.ts'
import type { Case, ReconstructionTask } from '#shared/model/coding.ts'
import { dependenciesOf, inWorkspace } from '../in-workspace.ts'
import type { LoadedCodingTask } from '../loaded-task.ts'
import type { TestRun } from '../run-tests.ts'
import { onEveryCore, type SandboxContext } from '../sandbox-context.ts'
import { expectationsOf } from './reference.ts'
import { differenceOf, type Observed, observe } from './session.ts'

/** Builds and installs a submission, then runs each case against the installed copy, where neither its source nor the reference is. */
export async function runCases(
  sandboxed: SandboxContext,
  codingTask: LoadedCodingTask<ReconstructionTask>,
  tree: Tree,
  elsewhere: boolean,
): Promise<TestRun> {
  const { coding, programs } = codingTask
  const { limits } = coding
  const expected = await expectationsOf(sandboxed, codingTask)
  // What is installed may link to the dependencies.
  const { folder, copies } = await dependenciesOf(sandboxed, codingTask)
  return inWorkspace(
    sandboxed,
    codingTask,
    tree,
    async (builder) => {
      const prefix = builder.beside('installed')
      let log = ''
      for (const [stage, command] of [
        ['build', coding.build],
        ['install', coding.install],
      ] as const) {
        if (command === undefined) continue
        const ran = await builder.run({ command, limits, env: { PREFIX: prefix }, writable: [prefix] })
        log += builder.tidy(`$ ${command}\n${ran.stdout}${ran.stderr}\n`)
        if (ran.exit !== 0)
          return {
            results: [],
            log,
            obstacle: `The ${stage} failed. ${ran.stopped ? describeStop(ran.stopped, limits) : `It exited with ${ran.exit}.`}`,
          }
      }
      const program = { command: coding.run, variable: 'PREFIX', folder: prefix, readable: prefix, limits }
      const attempt = async (each: Case, wanted: Observed): Promise<string | null> =>
        differenceOf(
          wanted,
          await sandboxed.sandbox.withBox({ programs, elsewhere, mounted: folder, hidden: copies }, (box) =>
            observe(box, program, each),
          ),
        )
      const order = [...coding.cases.entries()]
      const outcomes = await onEveryCore(elsewhere ? order.toReversed() : order, async ([index, each]) => {
        const first = await attempt(each, expected[index] as Observed)
        const again = first === null ? await attempt(each, expected[index] as Observed) : null
        return { name: each.name, difference: first ?? (again && `on the retest, ${again}`) }
      })
      return {
        results: outcomes.map(({ name, difference }) => ({ name, passed: difference === null })),
        log:
          log +
          outcomes
            .map(({ name, difference }) =>
              difference === null ? `ok - ${name}\n` : `not ok - ${name}: ${difference}\n`,
            )
            .join(''),
        obstacle: null,
      }
    },
    elsewhere,
  )
}
