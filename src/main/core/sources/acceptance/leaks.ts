import { testSetsOf } from '#core/benchmark/tasks/coding-task.ts'
import { isText } from '#core/lib/patches/patch.ts'
import { matching, type Tree } from '#core/lib/patches/tree.ts'
import { excerpt } from '#shared/text/display.ts'
import type { LoadedCodingTask } from '../coding/loaded-task.ts'
import { bare, quotedStretch, tellingLines } from '../coding/quoting.ts'

type Text = [place: string, text: string]

// A shorter name or assertion could be met by chance.
const SHORTEST_NAME = 12
const SHORTEST_ASSERTION = 30
// Such as the licence at the top of every file.
const COMMENT = /^(\/\/|\/?\*|# )/

// With "test" or "spec" as a word of its path, which latest.py and inspect.js lack.
const TEST_CODE =
  /^(repo|hidden)\/.*((?<![a-z])(conftest|test|spec)|Test|Spec)(s|ing)?(?![a-z]).*\.(py|java|kt|go|rs|[cm]?[jt]sx?)$/
const TESTS_SOMETHING = /assert|expect|should|test|\bit\(|\bt\./i

/** Each way in which what the model can see gives away what it must not. */
export function leaksIn(codingTask: LoadedCodingTask): string[] {
  const prompt: Text = ['the prompt', codingTask.packet.prompt ?? '']
  const visible = [prompt, ...textsOf(codingTask.repo, 'repo/')]
  return [
    ...leakedNames(codingTask, visible),
    ...leakedLines(codingTask, visible),
    ...leakedFeedback(codingTask, visible),
  ]
}

function textsOf(tree: Tree, folder: string): Text[] {
  return [...tree]
    .filter(([, entry]) => isText(entry))
    .map(([path, { content }]) => [folder + path, String(content)])
}

function squeezed(text: string): string {
  return text.replace(/\s+/g, ' ').trim().toLowerCase()
}

function leakedNames({ packet, coding, repo, hidden }: LoadedCodingTask, visible: Text[]): string[] {
  const secret = textsOf(hidden, '').map(([, text]) => squeezed(text))
  const replaced = textsOf(new Map([...repo].filter(([path]) => hidden.has(path))), '').map(([, text]) =>
    squeezed(text),
  )
  const seen = visible.map(([place, text]): Text => [place, squeezed(text)])
  return testSetsOf(packet).flatMap(({ names, mustStayGreen }) =>
    names.flatMap((full) => {
      const name = squeezed(full.split(' > ').at(-1) ?? '')
      const group = /\w+(?= > [^>]*$)/.exec(full)?.[0].toLowerCase() ?? ''
      // Another class's test may well have the same name.
      const isNamesake = ([place, text]: Text): boolean => TEST_CODE.test(place) && !text.includes(group)
      const places =
        name.length < SHORTEST_NAME
          ? []
          : seen.filter((each) => each[1].includes(name) && !isNamesake(each)).map(([place]) => place)
      const isHidden = (): boolean =>
        coding.kind === 'reconstruction' || secret.some((text) => text.includes(name))
      // A hidden file may repeat the repository's own tests, beside its new ones, and may be unable to load without the fix.
      const isOld =
        places.some((place) => place.startsWith('repo/')) &&
        (mustStayGreen || replaced.some((text) => text.includes(name)))
      return places.length > 0 && !isOld && isHidden()
        ? [`The name of the hidden test "${full}" is in ${places[0]}.`]
        : []
    }),
  )
}

function holdsMostOf(text: string, lines: string[]): boolean {
  const held = new Set(tellingLines(text))
  return 2 * lines.filter((line) => held.has(line)).length > lines.length
}

function leakedLines({ coding, repo, hidden, reference }: LoadedCodingTask, visible: Text[]): string[] {
  const isTest = matching([...(coding.kind === 'reconstruction' ? [] : coding.testFiles), '*test*', '*spec*'])
  return [...textsOf(hidden, 'hidden/'), ...textsOf(reference, 'reference/')].flatMap(([source, text]) => {
    const earlier = source.startsWith('hidden/') ? repo.get(source.slice('hidden/'.length)) : undefined
    const old = new Set(tellingLines(String(earlier?.content ?? '')))
    const assertions = tellingLines(text).filter(
      (line) => line.length >= SHORTEST_ASSERTION && /\b(assert|expect)/i.test(line) && !old.has(line),
    )
    const isHidden = source.startsWith('hidden/')
    const isNew = (line: string): boolean => !old.has(line) && !(isHidden && COMMENT.test(line))
    const added = [...new Set(tellingLines(text).filter(isNew))]
    const isHelper = TEST_CODE.test(source) && !added.some((line) => TESTS_SOMETHING.test(line))
    return visible.flatMap(([place, shown]) => {
      // Two tests may well share their set-up or assert the same thing, but a prompt or a README has no reason to.
      const isVisibleTest =
        place.startsWith('repo/') && isTest(place.slice('repo/'.length)) && !/\.(md|txt)$/.test(place)
      if (isHidden && isVisibleTest && (isHelper || !holdsMostOf(shown, added))) return []
      const flat = isVisibleTest ? '' : squeezed(shown)
      const line =
        quotedStretch(text, shown, isNew) ?? assertions.find((each) => flat.includes(squeezed(each)))
      return line ? [`Part of ${source} is in ${place}: ${excerpt(line)}`] : []
    })
  })
}

function leakedFeedback({ coding, hidden }: LoadedCodingTask, visible: Text[]): string[] {
  if (coding.kind !== 'phased') return []
  const graded = textsOf(hidden, 'hidden/')
  return coding.phases
    .flatMap(({ scopes }) => scopes)
    .flatMap(({ name, feedback }) => {
      if (!feedback) return []
      const words =
        'input' in feedback ? feedback.input : 'hint' in feedback ? feedback.hint : feedback.timing
      const [shownIn] =
        visible.find(
          ([, text]) => words.length >= SHORTEST_NAME && squeezed(text).includes(squeezed(words)),
        ) ?? []
      const [gradedIn] =
        ('input' in feedback && graded.find(([, text]) => bare(text).includes(bare(words)))) || []
      return [
        shownIn && `The feedback of the scope ${name} is in ${shownIn}.`,
        gradedIn && `The example of the scope ${name} is a graded case: its input is in ${gradedIn}.`,
      ].filter((each) => each !== undefined)
    })
}
