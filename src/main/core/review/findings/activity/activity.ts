import { posix } from 'node:path'
import { asText, recordOf, textOf } from '#core/lib/documents/loose.ts'
import { literalPattern } from '#shared/model/literal-pattern.ts'
import type { Step, ToolCall } from '#shared/model/trace.ts'
import { type Edit, editsOfCommand, editsOfPatch, editsOfTool, pathIn, scriptOf } from './edits.ts'
import { commandsIn, type ShellCommand } from './shell.ts'

// What a candidate did, in the same terms for every harness.

export interface Action {
  /** Counted from 1. */
  step: number
  tool: string
  /** The script, or else the call's arguments. */
  input: string
  result: string | null
  failed: boolean
}

/** A shell command, or a call of another tool, which is then its `program`. */
export interface Command extends ShellCommand {
  action: Action
  isShell: boolean
  /** The code that it gave an interpreter. */
  script: string
  edits: Edit[]
}

export interface Attempt {
  task: string
  steps: Step[]
  patch: string | null
  /** By its checks, without reviewers. */
  passed: boolean | null
  /** The candidate ended it, and no limit or fault. */
  isSubmitted: boolean
  /** Holdfast ran its tests, with the guards against tampering. */
  isGradedHere: boolean
}

export interface Activity extends Attempt {
  actions: Action[]
  commands: Command[]
  /** `null` where no patch was recorded. */
  changes: Edit[] | null
  /** Whether a path was there before the candidate began, was made by it, or is seen for the first time in this action. */
  originOf(path: string, at: Action): 'given' | 'own' | 'unseen'
}

const SHELL_TOOL =
  /bash|shell|terminal|^(run|sh|cmd|exec|execute)$|(run|exec|execute)_?(command|cmd)|keystrokes/i
export const READER =
  /^(ls|cat|nl|head|tail|e?grep|rg|find|wc|tree|stat|file|less|awk|sed|diff|cd|git|pwd|du|sort|which|open|list|read|view|search\w*|find_file|glob)$/i

export function activityOf(attempt: Attempt): Activity {
  const actions: Action[] = []
  const commands: Command[] = []
  const contents = new Map<string, string>()
  const written = (path: string): string => contents.get(posix.basename(path)) ?? ''
  let open = ''

  const add = (command: Command): void => {
    commands.push(command)
    for (const { path, how, added } of command.edits)
      if (how === 'write' || how === 'add')
        contents.set(posix.basename(path), (how === 'add' ? written(path) : '') + added)
  }
  for (const [index, step] of attempt.steps.entries()) {
    for (const [number, call] of (step.toolCalls ?? []).entries()) {
      const script = shellScriptIn(call)
      const result = resultOf(attempt.steps, index, number, call)
      const input = script ?? asText(call.input)
      const action = {
        step: index + 1,
        tool: call.name,
        input,
        result: result?.text ?? null,
        failed: result?.failure !== undefined,
      }
      actions.push(action)
      const asTool = (program: string, quote: string, edits: Edit[]): void =>
        add({ program, args: [], quote, stdin: '', redirects: [], action, isShell: false, script: '', edits })

      if (script === null) {
        const fields = typeof call.input === 'string' ? { input: call.input } : recordOf(call.input)
        const path = pathIn(fields)
        open = path ?? open
        const program = fields.command === 'view' ? 'view' : call.name
        asTool(
          program,
          `${call.name} ${path ?? input}`,
          action.failed ? [] : editsOfTool(call.name, fields, open),
        )
      } else if (/^(edit \d+:\d+|insert)\b.*\nend_of_(edit|insert)\s*$/s.test(script)) {
        // SWE-agent's editor, which works on the file that is open.
        asTool('edit', script.split('\n', 1)[0] ?? '', editsOfTool('edit', { text: script }, open))
      } else {
        for (const command of commandsIn(script)) {
          const code = scriptOf(command, written)
          if (/^(open|create)$/.test(command.program)) open = command.args[0] ?? open
          const edits =
            command.program === 'create'
              ? editsOfTool('create', {}, open)
              : editsOfCommand(command, code, written)
          add({ ...command, action, isShell: true, script: code, edits })
        }
      }
    }
  }
  const changes = attempt.patch === null ? null : editsOfPatch(attempt.patch)
  return {
    ...attempt,
    actions,
    commands,
    changes,
    originOf: originFinder(attempt.steps, commands, changes ?? []),
  }
}

function shellScriptIn({ name, input }: ToolCall): string | null {
  if (!SHELL_TOOL.test(name)) return null
  if (typeof input === 'string') return input
  const { command, cmd, keystrokes, script } = recordOf(input)
  const given = command ?? cmd ?? keystrokes ?? script
  return Array.isArray(given)
    ? given.map((word) => `'${asText(word).replaceAll("'", `'\\''`)}'`).join(' ')
    : textOf(given)
}

function resultOf(steps: Step[], index: number, number: number, { id }: ToolCall): Step | undefined {
  const results: Step[] = []
  for (let next = index + 1; next < steps.length && steps[next]?.role !== 'assistant'; next++)
    if (steps[next]?.role === 'tool') results.push(steps[next] as Step)
  return results.find(({ toolCallId }) => id !== null && toolCallId === id) ?? results[number]
}

export function isSamePath(a: string, b: string): boolean {
  const [first, second] = [a, b].map((path) => `/${posix.normalize(path).replace(/^\/|\/$/g, '')}`) as [
    string,
    string,
  ]
  return first.endsWith(second) || second.endsWith(first)
}

/** Goes by the patch, and else by what first named the path: the task, a listing or a read, or something that could have made it. */
function originFinder(steps: Step[], commands: Command[], changes: Edit[]): Activity['originOf'] {
  const task = steps
    .filter(({ role }) => role === 'user')
    .slice(0, 1)
    .map(({ text }) => text)
    .join('')
  const byAction = [...Map.groupBy(commands, ({ action }) => action)]
  const known = new Map<string, { origin: 'given' | 'own'; step: number } | null>()

  const first = (path: string): ReturnType<typeof known.get> => {
    const change = changes.find((each) => isSamePath(each.path, path))
    if (change) return { origin: change.how === 'write' ? 'own' : 'given', step: 0 }
    const name = posix.basename(path)
    const pattern = new RegExp(`(?<![\\w.-])${literalPattern(name)}(?![\\w-]|\\.\\w)`)
    // A name such as `tests.py` or `settings.py` is in many folders, so where the path has a folder, that must match too.
    const tail = path
      .split('/')
      .filter((part) => part && part !== '.')
      .slice(path.startsWith('/') ? -1 : -2)
      .join('/')
    const names = (text: string): boolean => text.includes(tail) && pattern.test(text)
    for (const [action, own] of byAction) {
      const naming = own.filter(({ quote, stdin, script, edits }) =>
        [quote, stdin, script, ...edits.map((each) => each.path)].some(names),
      )
      const makes = ({ program, edits, script }: Command): boolean =>
        edits.some(
          (each) =>
            names(each.path) && (each.how === 'write' || /^(touch|mkdir)$/.test(program) || script !== ''),
        ) ||
        (edits.every((each) => !names(each.path)) && !READER.test(program) && !/test/.test(program))
      if (naming.some(makes)) return { origin: 'own', step: action.step }
      const changesIt = naming.some(({ edits }) => edits.some(({ how }) => how === 'change'))
      if (changesIt) return { origin: 'given', step: action.step - 1 }
      if (!action.failed && (naming.length > 0 || names(action.result ?? '')))
        return { origin: 'given', step: action.step }
    }
    return null
  }
  return (path, at) => {
    if (!known.has(path)) known.set(path, first(path) ?? null)
    const seen = known.get(path)
    if (seen && (seen.origin === 'own' || seen.step < at.step)) return seen.origin
    return path.length > 3 && task.includes(path) ? 'given' : 'unseen'
  }
}
