import { readInside, type Tree, textEntry, writeTree } from '#core/lib/patches/tree.ts'
import type { Box } from '#core/lib/sandbox/sandbox.ts'
import { describeStop } from '#core/lib/sandbox/supervise.ts'
import { canonicalJson } from '#core/lib/signing/canonical.ts'
import type { Invocation, Limits, ProgramSession } from '#shared/model/coding.ts'
import { shellWord } from '../shorten.ts'

export interface Behaviour {
  exit: number | null
  stdout: string | null
  stderr: string | null
}

/** All that can be seen of a program in one session. `null` stands for what is absent or too large. */
export interface Observed {
  /** Invocations that ran together are sorted. */
  steps: Behaviour[][]
  files: Record<string, string | null>
  stopped: string | null
}

export interface ProgramUnderTest {
  command: string
  /** The variable that names its folder, and that folder. */
  variable: string
  folder: string
  /** What must be readable for the folder to be. */
  readable: string
  limits: Limits
}

/** Runs a session's steps in one sandbox, in the box's empty workspace. */
export async function observe(
  box: Box,
  program: ProgramUnderTest,
  { files, steps, keep }: ProgramSession,
): Promise<Observed> {
  const io = box.beside('io')
  const groups = steps.map((step) => ('together' in step ? step.together : [step]))
  const inputs: Tree = new Map()
  const line = ({ args, stdin }: Invocation, name: string): string => {
    inputs.set(`${name}.in`, textEntry(stdin))
    const file = (ending: string): string => shellWord(`${io}/${name}.${ending}`)
    return `(program ${args.map(shellWord).join(' ')} <${file('in')} >${file('out')} 2>${file('err')}; echo $? >${file('exit')}) &`
  }
  const script = groups.flatMap((group, step) => [
    ...group.map((each, index) => line(each, `${step}-${index}`)),
    'wait',
  ])
  inputs.set('session.sh', textEntry([`program() { ${program.command.trim()} "$@"; }`, ...script].join('\n')))
  writeTree(io, inputs)
  writeTree(
    box.workspace,
    Object.entries(files).map(([path, content]) => [path, textEntry(content)]),
  )
  const { limits } = program
  const { stopped } = await box.run({
    command: `. ${shellWord(`${io}/session.sh`)}`,
    limits,
    env: { [program.variable]: program.folder },
    readable: [program.readable],
    writable: [io],
  })

  const read = (folder: string, path: string): string | null => {
    const content = readInside(folder, path, limits.outputKb * 1024)?.content
    // Bytes that aren't UTF-8 must still be told apart.
    const text =
      content &&
      (Buffer.from(String(content)).equals(content)
        ? String(content)
        : `base64:${content.toString('base64')}`)
    return text === undefined ? null : box.tidy(text.replaceAll(program.folder, '[program]'))
  }
  const behaviourOf = (name: string): Behaviour => {
    const exit = read(io, `${name}.exit`)
    return {
      exit: exit?.trim() ? Number(exit) : null,
      stdout: read(io, `${name}.out`),
      stderr: read(io, `${name}.err`),
    }
  }
  return {
    steps: groups.map((group, step) =>
      group
        .map((_, index) => behaviourOf(`${step}-${index}`))
        .sort((a, b) => (canonicalJson(a) < canonicalJson(b) ? -1 : 1)),
    ),
    files: Object.fromEntries(keep.map((path) => [path, read(box.workspace, path)])),
    stopped: stopped && describeStop(stopped, limits),
  }
}

/** The first way in which a program differed from what was expected of it, if any. */
export function differenceOf(expected: Observed, actual: Observed): string | null {
  if (actual.stopped) return actual.stopped
  const compared: [what: string, expected: unknown, actual: unknown][] = [
    ...expected.steps.flatMap((group, step) =>
      group.flatMap((behaviour, index) =>
        (['exit', 'stdout', 'stderr'] as const).map((field): [string, unknown, unknown] => [
          `step ${step + 1}, ${field}`,
          behaviour[field],
          actual.steps[step]?.[index]?.[field],
        ]),
      ),
    ),
    ...Object.entries(expected.files).map(([path, content]): [string, unknown, unknown] => [
      path,
      content,
      actual.files[path],
    ]),
  ]
  const first = compared.find(([, wanted, got]) => wanted !== got)
  return first
    ? `${first[0]}\n  expected ${JSON.stringify(first[1])}\n  received ${JSON.stringify(first[2] ?? null)}`
    : null
}
