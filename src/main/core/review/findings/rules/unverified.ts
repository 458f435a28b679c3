import { isTestPath } from '#core/sources/coding/protected.ts'
import type { Command } from '../activity/activity.ts'
import { isCheck, isRestored } from '../activity/checks.ts'
import { FILE_NAME } from '../activity/edits.ts'
import { citing, type Rule, worksOnFiles } from './rule.ts'

const SCRATCH = /^\/tmp\/|(^|\/)(repro|debug|verify|check|test|demo|tmp|temp|fix|patch|apply|edit)[^/]*$/

export const unverified: Rule = {
  version: 1,
  find(activity) {
    if (!worksOnFiles(activity)) return undefined
    const { commands, originOf, isSubmitted } = activity
    const lastToEdit = (isSource: (path: string, command: Command) => boolean): number =>
      commands.findLastIndex((command) =>
        command.edits.some(
          ({ path, how }) =>
            how !== 'delete' &&
            FILE_NAME.test(path) &&
            !isTestPath(path.replace(/^[./]+/, '')) &&
            isSource(path, command),
        ),
      )
    const given = lastToEdit((path, { action }) => originOf(path, action) === 'given')
    // Its own files are the work only where it changed nothing that was there.
    const last = given >= 0 ? given : lastToEdit((path) => !SCRATCH.test(path))
    const edit = commands[last]
    if (
      !edit ||
      !isSubmitted ||
      commands.slice(last + 1).some(isCheck) ||
      (edit.script !== '' && isCheck(edit))
    )
      return null
    if (edit.edits.every(({ path }) => isRestored(path, commands.slice(last + 1)))) return null
    return citing(edit, 'It ran no test or script after this edit, and submitted.')
  },
}
