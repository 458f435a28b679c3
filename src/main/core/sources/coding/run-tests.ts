import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { decodeText } from '#core/lib/documents/decode.ts'
import { foldersOf, matching, readInside, type Tree, walk } from '#core/lib/patches/tree.ts'
import type { Box } from '#core/lib/sandbox/sandbox.ts'
import { describeStop } from '#core/lib/sandbox/supervise.ts'
import { readReport } from '#core/lib/test-reports/results.ts'
import type { PhasedTask, RepositoryTask } from '#shared/model/coding.ts'
import type { Grading } from '#shared/model/playback.ts'
import type { LoadedCodingTask } from './loaded-task.ts'
import { inWorkspace, type SandboxContext } from './sandbox-context.ts'
import { shellWord } from './shorten.ts'

export type TestRun = Pick<Grading, 'results' | 'log' | 'obstacle'>

const LARGEST_REPORT = 64 * 2 ** 20
// Each is a mount, which costs time and room on the sandbox's command line.
const MOST_FROZEN = 50

/** Lays the hidden tests over a tree in a fresh workspace, and runs them. */
export function runTests(
  sandboxed: SandboxContext,
  codingTask: LoadedCodingTask<RepositoryTask | PhasedTask>,
  candidate: Tree,
  elsewhere: boolean,
): Promise<TestRun> {
  const { coding, repo, hidden } = codingTask
  const hiddenFolders = new Set([...hidden.keys()].flatMap(foldersOf))
  const isReport = matching(coding.report)
  const isInTheWay = (path: string): boolean =>
    hiddenFolders.has(path) || foldersOf(path).some((folder) => hidden.has(folder)) || isReport(path)
  const tree: Tree = new Map([...candidate.entries().filter(([path]) => !isInTheWay(path)), ...hidden])
  const isDelivered = matching(coding.kind === 'repository' ? coding.deliver : [`/${coding.file}`])
  const files = [...new Set([...repo.keys(), ...hidden.keys()])]
    .filter(matching(coding.testFiles))
    .filter((path) => hidden.has(path) || !isDelivered(path))
    .sort()
  const commands = coding.grade.includes('{file}')
    ? files.map((file) => coding.grade.replaceAll('{file}', () => shellWord(file)))
    : [coding.grade]

  const run = async (box: Box): Promise<TestRun> => {
    const frozen = [...new Set([...hidden.keys(), ...files])]
      .slice(0, MOST_FROZEN)
      .map((path) => join(box.workspace, path))
    const outcome: TestRun = { results: [], log: '', obstacle: null }
    for (const command of elsewhere ? commands.toReversed() : commands) {
      const env = { HOLDFAST_TEST_ORDER: elsewhere ? 'reversed' : 'usual' }
      const { stdout, stderr, stopped } = await box.run({ command, limits: coding.limits, frozen, env })
      const reports = coding.report.length > 0 ? takeReports(box, coding) : [stdout]
      outcome.results = outcome.results.concat(reports.flatMap((report) => readReport(box.tidy(report))))
      outcome.log += box.tidy(`$ ${command}\n${stdout}${stderr}\n`)
      if (stopped) outcome.obstacle = describeStop(stopped, coding.limits)
    }
    return outcome
  }
  return inWorkspace(sandboxed, codingTask, tree, run, elsewhere)
}

/** Each is removed once it is read, so that the next command can't be credited with it. */
function takeReports({ workspace }: Box, { report, prepare }: RepositoryTask | PhasedTask): string[] {
  const isReport = matching(report)
  const found = [...walk(workspace, (path) => prepare?.outputs.includes(path.slice(0, -1)) ?? false)]
  return found
    .filter(({ path, isLink }) => !isLink && isReport(path))
    .map(({ path }) => {
      const text = decodeText(readInside(workspace, path, LARGEST_REPORT)?.content ?? Buffer.alloc(0))
      rmSync(join(workspace, path), { force: true })
      return text
    })
}
