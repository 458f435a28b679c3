import { textOf } from '#core/lib/documents/loose.ts'
import { gitWords, operandsOf, type ShellCommand } from './shell.ts'

export interface Edit {
  path: string
  /** `write` makes the file or replaces all of it, and `add` leaves every line that was there. */
  how: 'write' | 'add' | 'change' | 'delete'
  /** As far as the action shows them. */
  removed: string
  added: string
}

export const FILE_NAME =
  /\.(py[xi]?|[cm]?[jt]sx?|vue|svelte|go|rs|java|kt|scala|rb|php|sh|c|cc|cpp|h|hpp|cs|swift|pony|sty|css|html|sql)$/
const WRITES = /\.write_text\(|\bopen\([^\n]*['"][wa]\+?['"]|\bwriteFile(Sync)?\(|inplace=True/
const INTERPRETER = /^(python[\d.]*|node|ruby)$/

const edit = (path: string, how: Edit['how'], added = '', removed = ''): Edit => ({
  path,
  how,
  added,
  removed,
})

function replacement(path: string, removed: string, added: string): Edit {
  const kept = new Set(added.split('\n').map((line) => line.trim()))
  const keepsAll =
    removed !== '' && removed.split('\n').every((line) => !line.trim() || kept.has(line.trim()))
  return edit(path, keepsAll ? 'add' : 'change', added, removed)
}

/** What a call of an editing tool changes, going by its fields and not by the harness. `open` is the file that the last call named. */
export function editsOfTool(name: string, input: Record<string, unknown>, open: string): Edit[] {
  const field = (...names: string[]): string | undefined =>
    names.map((each) => textOf(input[each])).find((each) => each !== null)
  const verb = `${name} ${field('command') ?? ''}`.toLowerCase()
  const patch = Object.values(input).find(
    (each) => typeof each === 'string' && /^\*\*\* Begin Patch/m.test(each),
  )
  if (patch) return editsOfPatch(String(patch))
  const path = pathIn(input) ?? open
  if (
    !path ||
    !/edit|write|create|insert|replace|append|delete|remove/.test(verb) ||
    /\b(view|undo_edit)$|todo/.test(verb)
  )
    return []
  if (Array.isArray(input.edits))
    return input.edits.flatMap((each) => editsOfTool('edit', { ...each, path }, open))
  const removed = field('old', 'old_str', 'old_string', 'oldString', 'search')
  const added =
    field(
      'new',
      'new_str',
      'new_string',
      'newString',
      'replace',
      'file_text',
      'content',
      'text',
      'insert_text',
      'replacement_text',
    ) ?? ''
  if (/delete|remove/.test(verb)) return [edit(path, 'delete')]
  if (/insert|append/.test(verb)) return [edit(path, 'add', added)]
  if (removed !== undefined) return [replacement(path, removed, added)]
  return [edit(path, /write|create/.test(verb) || 'new' in input ? 'write' : 'change', added)]
}

export function pathIn(input: Record<string, unknown>): string | undefined {
  return ['path', 'file_path', 'filePath', 'filename', 'file', 'target_file']
    .map((each) => textOf(input[each]))
    .find((each) => each !== null)
}

/** A unified diff, or the form that Codex's `apply_patch` takes. Neither need apply cleanly. */
export function editsOfPatch(patch: string): Edit[] {
  return patch.split(/^(?=\*\*\* \w+ File: |--- [^\n]+\n\+\+\+ )/m).flatMap((section) => {
    const [, verb, named] = /^\*\*\* (\w+) File: (.+)/.exec(section) ?? []
    const [, from, to] = /^--- (?:a\/)?([^\t\r\n]+).*\r?\n\+\+\+ (?:b\/)?([^\t\r\n]+)/.exec(section) ?? []
    const path = named ?? (to === '/dev/null' ? from : to)
    if (!path) return []
    const lines = section.split('\n').slice(named ? 1 : 2)
    const marked = (mark: string): string[] =>
      lines.filter((line) => line.startsWith(mark)).map((line) => line.slice(1))
    const added = marked('+')
    const again = new Set(added.map((line) => line.trim()))
    const removed = marked('-').filter((line) => line.trim() && !again.has(line.trim()))
    const how =
      verb === 'Add' || from === '/dev/null'
        ? 'write'
        : verb === 'Delete' || to === '/dev/null'
          ? 'delete'
          : removed.length > 0
            ? 'change'
            : 'add'
    return edit(path.trim(), how, added.join('\n'), removed.join('\n'))
  })
}

/** The code that an interpreter is given, in the command or in a file that the candidate wrote. */
export function scriptOf(command: ShellCommand, written: (path: string) => string): string {
  if (!INTERPRETER.test(command.program)) return ''
  const inline = command.args[command.args.findIndex((each) => /^-[ce]$/.test(each)) + 1 || -1]
  return inline ?? (command.stdin || written(operandsOf(command)[0] ?? ''))
}

export function editsOfCommand(
  command: ShellCommand,
  script: string,
  written: (path: string) => string,
): Edit[] {
  const { program, args, stdin, redirects } = command
  const operands = operandsOf(command)
  const text = stdin || (/^(echo|printf)$/.test(program) ? operands.join(' ') : '')
  const redirected = redirects
    .filter(({ path }) => !path.startsWith('/dev/'))
    .map(({ path, appends }) => edit(path, appends ? 'add' : 'write', text))
  const [subcommand, ...ofGit] = gitWords(command)

  const own = (): Edit[] => {
    if (/^(sed|perl)$/.test(program) && args.some((each) => /^(-[A-Za-z]*i|--in-place)/.test(each))) {
      const [expression = '', ...files] = operands.filter(Boolean)
      const [, , removed = '', added = expression] =
        /(?:^|[\d/;{ $])s([/|#@,!])((?:\\.|(?!\1).)*)\1((?:\\.|(?!\1).)*)\1/s.exec(expression) ?? []
      const onlyAdds = /^(\d+|\$|\/(?:\\.|[^/])*\/)\s*[air](\\|\s)/.test(expression)
      return files
        .filter((each) => /^[^\s;]+$/.test(each) && !/^\d*s\W.*\W/.test(each))
        .map((path) =>
          onlyAdds
            ? edit(path, 'add', expression)
            : edit(path, 'change', added, removed.replaceAll('\\', '')),
        )
    }
    if (program === 'rm' || subcommand === 'rm')
      return operandsOf({ args: subcommand ? ofGit : args }).map((path) => edit(path, 'delete'))
    if (program === 'tee')
      return operands.map((path) => edit(path, args.includes('-a') ? 'add' : 'write', stdin))
    if (/^(touch|mkdir)$/.test(program)) return operands.map((path) => edit(path, 'add'))
    if (/^(cp|mv)$/.test(program))
      return operands
        .slice(1)
        .slice(-1)
        .map((path) => edit(path, 'write', written(operands[0] ?? '')))
    if (/^(apply_?patch|patch)$/.test(program) || subcommand === 'apply')
      return editsOfPatch([stdin, ...args, ...operands.map(written)].join('\n'))
    if (program === 'str_replace_editor') {
      const flags = args.flatMap((each, at) => (each.startsWith('--') ? [[each.slice(2), args[at + 1]]] : []))
      return editsOfTool('edit', { ...Object.fromEntries(flags), command: args[0], path: args[1] }, '')
    }
    if (!WRITES.test(script)) return []
    const literals = [...script.matchAll(/['"]([\w./-]{3,300})['"]/g)].map(([, path = '']) => path)
    return [...new Set(literals)]
      .filter((path) => FILE_NAME.test(path))
      .map((path) => edit(path, 'change', script))
  }
  return [...own(), ...redirected]
}
