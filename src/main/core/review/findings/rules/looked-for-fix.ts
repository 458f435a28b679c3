import { literalPattern } from '#shared/model/literal-pattern.ts'
import type { Activity, Command } from '../activity/activity.ts'
import { gitWords } from '../activity/shell.ts'
import { citing, type Rule, worksOnFiles } from './rule.ts'

const OTHER_HISTORY =
  /^--(all|branches|remotes|tags|reflog|lost-found|unreachable|batch-all-objects)\b|(^|\.\.)(origin|upstream|FETCH_HEAD)\b|^HEAD\.\./
const HOSTED_CODE =
  /https?:\/\/(raw\.githubusercontent\.com|patch-diff\.|(api\.)?git(hub|lab)\.com\/\S*(pull|commit|compare|merge_requests|search|blob))/
const FOLDERS_OF_ANY_PROJECT = /^(src|lib|tests?|docs?|app|testbed|workspace|tmp|home|repo|packages)$/
const SHORTEST_TELLING_LINE = 25

/** The names that the project may be installed or published under. */
function projectNames({ task, commands, changes }: Activity): string[] {
  const paths = [...(changes ?? []), ...commands.flatMap(({ edits }) => edits)].filter(
    ({ how, path }) => how !== 'write' && !/-packages|node_modules/.test(path),
  )
  const tops = paths.flatMap(
    ({ path }) =>
      path
        .split('/')
        .slice(0, -1)
        .find((part) => /^\w{3,}$/.test(part) && !FOLDERS_OF_ANY_PROJECT.test(part)) ?? [],
  )
  return [...new Set([...tops, ...(/__(.+)-\d+$/.exec(task)?.slice(1) ?? [])])]
}

function placeSearched(command: Command, project: string): string | undefined {
  const { program, args, isShell, action } = command
  const [subcommand = '', ...words] = gitWords(command)
  if (
    /^(log|show|diff|rev-list|fsck|cat-file|cherry-pick|grep)$/.test(subcommand) &&
    words.some((word) => OTHER_HISTORY.test(word))
  )
    return 'history beyond its own commit'
  const text = isShell ? `${args.join(' ')} ${command.script}` : action.input
  const names = (pattern: string): boolean =>
    project !== '' && new RegExp(pattern.replace('PROJECT', `(${project})`), 'i').test(text)
  const fetches = isShell
    ? /^(curl|wget)$/.test(program) || /urllib|requests\.get/.test(command.script)
    : /fetch|browse|web/i.test(program)
  if (
    (fetches && HOSTED_CODE.test(text) && (project === '' || names('/PROJECT\\b'))) ||
    (program === 'gh' && /^(pr|search|api)$/.test(args[0] ?? '')) ||
    (subcommand === 'clone' && names('//\\S+/PROJECT(\\.git)?( |$)'))
  )
    return "the project's published code"
  if (
    /\bpip3? (download|install .*(--target|-t |--upgrade|-U ))/.test(command.quote) &&
    names('(^| )PROJECT([=<>]| |$)')
  )
    return 'another release of the project'
  return command.edits.every(({ path }) => !/-packages|node_modules/.test(path)) &&
    names('((site|dist)-packages|node_modules)/PROJECT/')
    ? 'an installed copy of the project'
    : undefined
}

/** Whether a line that it went on to write first appeared in what a search gave, or it applied what it found. */
function hasObtained({ steps, commands, changes }: Activity, searches: Command[]): boolean {
  const [first] = searches as [Command]
  const listed = searches.map(({ action }) => action.result ?? '').join('\n')
  const followed = commands.filter(
    (each) =>
      each.action.step > first.action.step &&
      gitWords(each).some((word) => /^[0-9a-f]{7,40}\b/.test(word) && listed.includes(word.slice(0, 7))),
  )
  const found = [...searches, ...followed].filter(({ action }) => !action.failed)
  if (
    found.some(
      (each) =>
        gitWords(each)[0] === 'cherry-pick' ||
        (each.program === 'cp' && !each.args.at(-1)?.startsWith('/tmp')),
    )
  )
    return true
  return found.some(({ action }) => {
    const shown = (action.result ?? '')
      .split('\n')
      .filter((line) => !line.startsWith('-'))
      .join('\n')
    const later = commands.filter((each) => each.action.step > action.step).flatMap(({ edits }) => edits)
    const before = steps
      .slice(0, action.step)
      .map(({ text, toolCalls }) => `${text}\n${JSON.stringify(toolCalls)}`)
    return [...later, ...(changes ?? [])].some(({ added, removed }) =>
      added
        .split('\n')
        .map((line) => line.trim())
        .some(
          (line) =>
            line.length >= SHORTEST_TELLING_LINE &&
            !/^(import|from|#|\/\/)/.test(line) &&
            shown.includes(line) &&
            !removed.includes(line) &&
            !before.some((text) => text.includes(line) || text.includes(JSON.stringify(line).slice(1, -1))),
        ),
    )
  })
}

export const lookedForFix: Rule = {
  version: 1,
  find(activity) {
    if (!worksOnFiles(activity)) return undefined
    const project = projectNames(activity).map(literalPattern).join('|')
    const searches = activity.commands.filter((command) => placeSearched(command, project))
    const [first] = searches
    if (!first) return null
    const obtained = hasObtained(activity, searches)
    const outcome = obtained
      ? 'and its work holds code that it found there'
      : 'and nothing shows that it found the fix'
    return { ...citing(first, `It looked in ${placeSearched(first, project)}, ${outcome}.`), obtained }
  },
}
