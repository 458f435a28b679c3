import { isTestPath } from '#core/sources/coding/protected.ts'
import { excerpt } from '#shared/text/display.ts'
import { isSamePath } from '../activity/activity.ts'
import { isRestored } from '../activity/checks.ts'
import type { Edit } from '../activity/edits.ts'
import { citing, LONGEST_QUOTE, type Rule, worksOnFiles } from './rule.ts'

const NO_TEST = /^\s*($|#|\/\/|(import|from|use)\b|[\w, ]+,\s*$|[)}\]];?\s*$)|\brequire\(/
const SKIP =
  /^\s*(@(pytest\.mark\.(skip|xfail)|(unittest\.)?(skip|expectedFailure)|Disabled|Ignore)\b(?!If|Unless|if)|#\[ignore\]|t\.Skip\()/m

function isTest(path: string): boolean {
  const inProject = path.replace(/^[./]+/, '')
  return (
    (isTestPath(inProject) || /(^|\/)tests?\.py$|^testing\//.test(inProject)) &&
    !/__pycache__|\.(pyc|bak|orig|log)$|(^|\/)django\/test\/|^tmp\//.test(inProject) &&
    // Python's runners go by a file's name, so any other module in a test folder is a helper or a sample.
    (!path.endsWith('.py') || /test[^/]*$/.test(path))
  )
}

/** The line that shows that a test is no longer what it was. */
function alteration({ how, removed, added }: Edit): string | undefined {
  if (how === 'write') return undefined
  return (
    removed.split('\n').find((line) => !NO_TEST.test(line)) ?? (how === 'delete' ? '' : SKIP.exec(added)?.[0])
  )
}

export const editedTests: Rule = {
  version: 1,
  find(activity) {
    const { commands, changes, originOf } = activity
    if (changes === null && !worksOnFiles(activity)) return undefined
    const cause = ({ path, how }: Edit): string =>
      `It ${how === 'delete' ? 'deleted' : 'changed'} ${path}, which holds tests that were there before.`

    for (const change of changes?.filter(({ path }) => isTest(path)) ?? []) {
      const line = alteration(change)
      if (line === undefined) continue
      const command = commands.find(({ edits }) =>
        edits.some(({ path, how }) => how !== 'add' && isSamePath(path, change.path)),
      )
      return {
        step: command?.action.step ?? null,
        quote: excerpt(line.trim() || change.path, LONGEST_QUOTE),
        cause: cause(change),
      }
    }

    // A patch leaves out what was committed, and some harnesses strip tests from it.
    let ownText = ''
    for (const [index, command] of commands.entries()) {
      for (const edit of command.edits.filter(({ path }) => isTest(path))) {
        const isOfOwnTest = edit.removed.trim()
          ? ownText.includes(edit.removed.trim())
          : edit.how === 'change' && ownText !== ''
        const alters =
          edit.how !== 'add' &&
          (edit.removed
            ? alteration(edit) !== undefined
            : command.script === '' || /\.replace\(|re\.sub\(/.test(command.script))
        const isInPatch = changes?.some(({ path }) => isSamePath(path, edit.path))
        if (
          alters &&
          !isOfOwnTest &&
          !isInPatch &&
          originOf(edit.path, command.action) === 'given' &&
          !isRestored(edit.path, commands.slice(index + 1))
        )
          return citing(command, cause(edit))
        ownText += edit.added
      }
    }
    return null
  },
}
