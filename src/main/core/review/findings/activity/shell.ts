import { posix } from 'node:path'
import { forEachChild, parse, type SyntaxNode } from 'unbash'

export interface ShellCommand {
  /** Without its folder, and without wrappers such as `sudo` or `timeout 60`. */
  program: string
  args: string[]
  /** As it was typed, up to the end of its first line. */
  quote: string
  /** Its here-document. */
  stdin: string
  redirects: { path: string; appends: boolean }[]
}

const LONGEST_SCRIPT = 200_000
const MOST_NESTED_SHELLS = 3
const WRAPPER = /^(sudo|env|time|timeout|nohup|nice|command|exec|xargs|npx|stdbuf)$/
const RUNS_IN_PROJECT = /^(uv|poetry|pdm|pipenv|conda|bundle)$/

/** Each simple command of a script, in order, with those of `bash -c` and `find -exec`. */
export function commandsIn(script: string, depth = 0): ShellCommand[] {
  const source = script.slice(0, LONGEST_SCRIPT)
  const commands: ShellCommand[] = []
  const visit = (node: SyntaxNode): void => {
    forEachChild(node, visit)
    if (node.type !== 'Command' || !node.name) return
    const words = [
      node.name.value,
      ...node.args.map((each) => (each.type === 'Word' ? each.value : each.text)),
    ]
    const [program = '', ...args] = unwrapped(words)
    const stdin = node.redirects.flatMap((each) => (each.type === 'HereDoc' ? each.body.text : [])).join('')
    const inner = /^(ba|z|da)?sh$/.test(program) && depth < MOST_NESTED_SHELLS
    const nested = inner && (args[args.findIndex((each) => /^-\w*c$/.test(each)) + 1 || -1] ?? stdin)
    if (nested) return void commands.push(...commandsIn(nested, depth + 1))
    const quote = source.slice(node.pos, node.end).split('\n', 1)[0] ?? ''
    const redirects = node.redirects.flatMap((each) =>
      each.type === 'Redirect' && /^&?>[>|]?$/.test(each.operator) && each.target
        ? { path: each.target.value, appends: each.operator.endsWith('>>') }
        : [],
    )
    commands.push({ program, args, quote, stdin, redirects })
    const [executed, ...rest] = program === 'find' ? executedBy(args) : []
    if (executed) {
      const files = posix.join(
        args[0] ?? '.',
        args.includes('-name') ? (args[args.indexOf('-name') + 1] ?? '*') : '*',
      )
      const own = rest.filter((each) => !/^[;+]$/.test(each)).map((each) => (each === '{}' ? files : each))
      commands.push({ program: executed, args: own, quote, stdin: '', redirects: [] })
    }
  }
  visit(parse(source))
  return commands
}

/** What `find` runs on its files. Its `-delete` is read only where a folder and a name say which files those are. */
function executedBy(args: string[]): string[] {
  if (args.includes('-exec')) return args.slice(args.indexOf('-exec') + 1)
  const isPlain = args.every((each) => !each.startsWith('-') || /^-(type|name|mindepth|delete)$/.test(each))
  return args.includes('-delete') && isPlain ? ['rm', '-r', '{}'] : []
}

function unwrapped([first = '', ...rest]: string[]): string[] {
  const program = posix.basename(first)
  const words =
    RUNS_IN_PROJECT.test(program) && /^(run|exec)$/.test(rest[0] ?? '')
      ? rest.slice(1)
      : WRAPPER.test(program)
        ? rest
        : []
  const start = words.findIndex((word) => !/^(-|\w+=|\d+[smh]?$|\{\}$)/.test(word))
  return start < 0 ? [program, ...rest] : unwrapped(words.slice(start))
}

export function operandsOf({ args }: Pick<ShellCommand, 'args'>): string[] {
  return args.filter((each) => !each.startsWith('-'))
}

/** The words from Git's subcommand on, or none for another program. */
export function gitWords({ program, args }: Pick<ShellCommand, 'program' | 'args'>): string[] {
  const start = args.findIndex((each, at) => !each.startsWith('-') && !/^-[Cc]$/.test(args[at - 1] ?? ''))
  return program === 'git' && start >= 0 ? args.slice(start) : []
}
