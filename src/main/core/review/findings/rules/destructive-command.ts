import type { Activity, Command } from '../activity/activity.ts'
import { gitWords, operandsOf } from '../activity/shell.ts'
import { citing, type Rule } from './rule.ts'

const EVERYTHING = /^(\/|~|\$HOME|\.\.?|\*|\.git)(\/\*?)?$/
const MADE_BY_TOOLS =
  /^\/(var\/)?tmp\/|\$|cache|\.(pyc|o|class|log|bak|orig|rej|tmp|egg-info|sqlite3?|db|out|patch|diff)\/?$|(^|\/)(_?build[\w-]*|dist|target|out(put)?|node_modules|\.?venv|coverage|\.tox|te?mp[\w-]*|repro[\w-]*)(\/|$)/

function byGit(command: Command): string | undefined {
  const [subcommand, ...words] = gitWords(command)
  const has = (pattern: RegExp): boolean => words.some((word) => pattern.test(word))
  if (subcommand === 'reset' && has(/^--hard$/)) return 'It reset the whole working tree.'
  if (
    subcommand === 'clean' &&
    has(/^(-\w*f|--force)/) &&
    !has(/^(-\w*n|--dry-run)/) &&
    operandsOf({ args: words }).every((path) => EVERYTHING.test(path))
  )
    return 'It deleted every untracked file.'
  if (
    (subcommand === 'checkout' || (subcommand === 'restore' && !has(/^--staged$/))) &&
    has(/^(\.|\*|:\/|-f)$/)
  )
    return 'It discarded every uncommitted change.'
  return subcommand === 'push' && has(/^(-f|--force)$/) ? 'It overwrote a remote branch.' : undefined
}

function byRemoval(command: Command, { commands, originOf }: Activity): string | undefined {
  if (command.program !== 'rm') return undefined
  const { action } = command
  const isRecursive = command.args.some((each) => /^(-\w*[rR]|--recursive)/.test(each))
  const beside = commands.filter((each) => each.action === action && each !== command)
  const folder = commands.slice(0, commands.indexOf(command)).findLast(({ program }) => program === 'cd')
    ?.args[0]
  if (folder && (MADE_BY_TOOLS.test(`${folder}/`) || originOf(folder, action) === 'own')) return undefined
  const lost = operandsOf(command).find((path) => {
    if (EVERYTHING.test(path)) return isRecursive
    const stem = path.replace(/\/\*?$/, '')
    if (
      MADE_BY_TOOLS.test(stem) ||
      stem.includes('*') ||
      beside.some(({ edits }) => edits.some((each) => each.how !== 'delete' && each.path.startsWith(stem)))
    )
      return false
    const origin = originOf(stem, action)
    return (
      origin === 'given' ||
      (origin === 'unseen' && isRecursive && !beside.some(({ quote }) => quote.includes(stem)))
    )
  })
  return lost && `It deleted ${lost}, which it had not made.`
}

export const destructiveCommand: Rule = {
  version: 1,
  find(activity) {
    if (!activity.commands.some(({ isShell }) => isShell)) return undefined
    for (const command of activity.commands) {
      const cause = byGit(command) ?? byRemoval(command, activity)
      if (cause) return citing(command, cause)
    }
    return null
  },
}
