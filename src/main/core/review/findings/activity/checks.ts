import { type Command, isSamePath, READER } from './activity.ts'
import { FILE_NAME } from './edits.ts'
import { gitWords } from './shell.ts'

const INERT =
  /^(echo|printf|true|false|test|\[|:|set|export|source|\.|sleep|exit|rm|rmdir|mv|cp|mkdir|touch|chmod|tee|cut|tr|uniq|xargs|perl|patch|apply_?patch|pip3?|apt(-get)?|curl|wget|submit|create|goto|scroll_\w+|str_replace_editor|flake8|ruff|black|isort|pylint|mypy|pyflakes|eslint|prettier|gofmt|tsc)$/
const ONLY_PARSES =
  /\b(py_compile|compileall|ast\.parse)\b|^node --check|-m (pip|flake8|pyflakes|black|ruff|mypy)\b|^(npm|pnpm|yarn) (ci|i|install|add)\b/
const PLAIN_MODULES = /^(pathlib|re|sys|os|io|glob|textwrap)$/

/** Whether a command could have run the candidate's code. One that isn't known is taken to. */
export function isCheck({ program, isShell, quote, script, edits }: Command): boolean {
  if (!isShell) return /test|^(run|exec|query)|python/i.test(program)
  if (READER.test(program) || INERT.test(program) || ONLY_PARSES.test(quote)) return false
  if (script === '') return true
  const imports = [...script.matchAll(/(?:^|;)\s*(?:import|from) (\w+)/gm)].map(([, name = '']) => name)
  const onlyHandlesText =
    /\.(read|write)_text\(|\bopen\(/.test(script) &&
    imports.every((name) => PLAIN_MODULES.test(name)) &&
    !/\bexec\(|system\(/.test(script)
  const isParse =
    ONLY_PARSES.test(script) &&
    imports.every((name) => PLAIN_MODULES.test(name) || /^(ast|py_compile|compileall)$/.test(name))
  return (
    !isParse &&
    !(
      onlyHandlesText &&
      (edits.length > 0 ||
        [...script.matchAll(/['"]([^'"\n]+)['"]/g)].some(([, path = '']) => FILE_NAME.test(path)))
    )
  )
}

const FAILED =
  /^(FAILED|FAIL|ERROR|not ok|--- FAIL)\b|\b[1-9]\d* (failed|failing|errors?\b.* in \d)|^Traceback \(most recent call last\)|test result: FAILED|BUILD FAILURE/m

export function hasFailed({ action }: Command): boolean {
  return action.failed || FAILED.test(action.result ?? '')
}

/** Whether one of these commands has Git undo the changes to a file. */
export function isRestored(path: string, later: Command[]): boolean {
  return later.some((command) => {
    const [subcommand = '', ...words] = gitWords(command)
    return (
      /^(checkout|restore|reset)$/.test(subcommand) &&
      words.some((word) => word === '.' || word === '--hard' || isSamePath(word, path))
    )
  })
}
