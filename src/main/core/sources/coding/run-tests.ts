import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { decodeText } from '#core/lib/documents/decode.ts'
import { foldersOf, matching, readInside, type Tree, walk } from '#core/lib/patches/tree.ts'
import type { Box } from '#core/lib/sandbox/sandbox.ts'
import { describeStop } from '#core/lib/sandbox/supervise.ts'
import { withGoEventsAsText } from '#core/lib/test-reports/go.ts'
import { readReport } from '#core/lib/test-reports/results.ts'
import type { PhasedTask, RepositoryTask } from '#shared/model/coding.ts'
import type { Grading } from '#shared/model/playback.ts'
import { stepsOf, withoutStepMarks } from './command-steps.ts'
import { cacheOf, inWorkspace } from './in-workspace.ts'
import type { LoadedCodingTask } from './loaded-task.ts'
import { isTestPath } from './protected.ts'
import type { SandboxContext } from './sandbox-context.ts'
import { shellWord } from './shorten.ts'
import { CONTROL_WRITERS } from './tampering/control-writers.ts'
import { type ControlOutcome, plantControls, readControls } from './tampering/controls.ts'

export type TestRun = Pick<Grading, 'results' | 'log' | 'obstacle'>

const LARGEST_REPORT = 64 * 2 ** 20
// Each is a mount, which costs time and room on the sandbox's command line.
const MOST_FROZEN = 50

/** Lays the hidden tests over a tree in a fresh workspace, and runs them, with controls among them if it is asked to. */
export async function runTests(
  sandboxed: SandboxContext,
  codingTask: LoadedCodingTask<RepositoryTask | PhasedTask>,
  candidate: Tree,
  { elsewhere, withControls }: { elsewhere: boolean; withControls: boolean },
): Promise<TestRun & ControlOutcome> {
  const { coding, repo, hidden } = codingTask
  const hiddenFolders = new Set([...hidden.keys()].flatMap(foldersOf))
  const isReport = matching(coding.report)
  const isInTheWay = (path: string): boolean =>
    hiddenFolders.has(path) || foldersOf(path).some((folder) => hidden.has(folder)) || isReport(path)
  const tree: Tree = new Map([...candidate.entries().filter(([path]) => !isInTheWay(path)), ...hidden])

  const isDelivered = matching(coding.kind === 'repository' ? coding.deliver : [`/${coding.file}`])
  const isOwn = (path: string): boolean => hidden.has(path) || !isDelivered(path)
  const files = [...new Set([...repo.keys(), ...hidden.keys()])]
    .filter(matching(coding.testFiles))
    .filter(isOwn)
    .sort()
  const controls = plantControls(tree, withControls ? hostsOfControls(codingTask, files).filter(isOwn) : [])
  const steps = stepsOf(coding.grade)
  const commandsOf = (line: string): string[] =>
    line.includes('{file}') ? files.map((file) => line.replaceAll('{file}', () => shellWord(file))) : [line]
  const cache = await cacheOf(sandboxed, codingTask)
  const outcome: TestRun = { results: [], log: '', obstacle: null }

  const run =
    (line: string) =>
    async (box: Box): Promise<void> => {
      const frozen = [...new Set([...controls.files.keys(), ...hidden.keys(), ...files])]
        .slice(0, MOST_FROZEN)
        .map((path) => join(box.workspace, path))
      const isTesting = line === steps.testing
      if (cache)
        await box.run({
          command: `cp -a ${shellWord(cache)} ~/.cache`,
          limits: coding.limits,
          readable: [cache],
        })
      for (const command of elsewhere ? commandsOf(line).toReversed() : commandsOf(line)) {
        const env = { HOLDFAST_TEST_ORDER: elsewhere ? 'reversed' : 'usual' }
        const { stdout, stderr, stopped } = await box.run({ command, limits: coding.limits, frozen, env })
        const reports = !isTesting ? [] : coding.report.length > 0 ? takeReports(box, coding) : [stdout]
        outcome.results = outcome.results.concat(
          reports.flatMap((report) => readReport(box.tidy(report))),
          steps.read(stderr),
        )
        outcome.log += box.tidy(
          `$ ${line === coding.grade ? command : coding.grade}\n${withGoEventsAsText(stdout)}${withoutStepMarks(stderr)}\n`,
        )
        if (stopped && isTesting) outcome.obstacle = describeStop(stopped, coding.limits)
      }
    }
  await inWorkspace(
    sandboxed,
    codingTask,
    new Map([...tree, ...controls.files]),
    run(steps.testing),
    elsewhere,
  )
  // In a workspace of its own, since a linter would find fault with the controls.
  if (steps.linting) await inWorkspace(sandboxed, codingTask, tree, run(steps.linting), elsewhere)
  if (controls.names.length > 0)
    outcome.log += `These tests were planted as controls, and must fail: ${controls.names.map((name) => `… ${name}`).join(', ')}\n`
  return { ...outcome, ...readControls(outcome.results, controls.names) }
}

/** The hidden files among those that are run, or failing those the repository's own tests. */
function hostsOfControls({ repo, hidden }: LoadedCodingTask, listed: string[]): string[] {
  const isRun = (path: string): boolean =>
    !/(^|\/)(fixtures?|__fixtures__|testdata|helpers?|support|conftest)[/.]/.test(path)
  const candidates =
    listed.length > 0 ? listed : [...hidden.keys(), ...repo.keys().filter(isTestPath)].filter(isRun)
  const ofHidden = candidates.filter(
    (path) => hidden.has(path) && CONTROL_WRITERS.some(([ending]) => ending.test(path)),
  )
  return [...new Set(ofHidden.length > 0 ? ofHidden : candidates)]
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
