import { addedLines, textIn } from '#core/lib/patches/patch.ts'
import type { LoadedCodingTask } from '../coding/loaded-task.ts'
import { isTestPath } from '../coding/protected.ts'

type Sides = Pick<LoadedCodingTask, 'repo' | 'hidden' | 'solution'>

const CODE = /\.(py|[cm]?[jt]sx?|go|rs|java|rb|sh)$/
const WORD = /[A-Za-z_]\w{2,}/g
const STRING = /(["'`])((?:(?!\1)[^\\\n]|\\.)*)\1/g
const DEFINITION =
  /^\s*(?:export\s+(?:default\s+)?)?(?:(?:pub(?:\([\w ]+\))?|public|protected|static|final|async|abstract|const|unsafe)\s+)*(?:(?:def|class|function\*?|fn|struct|enum|trait|interface|type|func(?:\s*\([^)]*\))?)\s+(\w+)|(?<=(?:export|pub|public|protected)\s.*)(?:[\w<>[\],.? ]+\s)?(\w+)\s*[(=:;])/
const MOST_LISTED = 30

/** What the hidden tests need to find as the reference solution wrote it, and neither the prompt nor the snapshot gives. */
export function missingInterface(prompt: string, { repo, hidden, solution = '' }: Sides): string[] {
  const tests = [...hidden]
    .flatMap(([path, file]) => {
      const old = new Set(String(repo.get(path)?.content ?? '').split('\n'))
      return CODE.test(path)
        ? (textIn(file) ?? '')
            .split('\n')
            .filter((line) => !old.has(line) && !/^\s*(#|\/\/|\/?\*)/.test(line))
        : []
    })
    .join('\n')
  const added = addedLines(solution).filter(
    ([path, line]) => CODE.test(path) && !isTestPath(path) && !/^\s*(#|\/\/|\/?\*|>>>)/.test(line),
  )
  if (tests === '' || added.length === 0) return []
  const given = [
    prompt,
    ...[...repo].flatMap(([path, file]) =>
      CODE.test(path) || /\.(md|rst|txt|json)$/.test(path) ? (textIn(file) ?? []) : [],
    ),
  ]
  const isGiven = (text: string): boolean => given.some((each) => each.includes(text))
  const isNewWord = (word: string): boolean =>
    !given.some((each) => each.includes(word) && new RegExp(`\\b${word}\\b`).test(each))
  const code = tests.replace(STRING, '""')
  // As a call, a member, an import or a named argument, and not as a test's own variable.
  const isUsed = (word: string): boolean =>
    code.includes(word) &&
    new RegExp(
      `[.:]${word}\\b|\\b${word}\\s*[([{.]|[(,]\\s*${word}[=:]|^\\s*(?:import|from|use)\\b.*\\b${word}\\b|^\\s*${word},$`,
      'm',
    ).test(code) &&
    !new RegExp(`\\b(?:def|class|function|fn|func|const|let|var|type)\\s+${word}\\b`).test(code)

  const signatures = added.flatMap(([path, line], index) => {
    const [, own, typed] = DEFINITION.exec(line.slice(0, 500)) ?? []
    const name = own ?? typed
    if (!name) return []
    const signature = signatureFrom(added.slice(index, index + 12).map(([, each]) => each))
    const isNeeded = (signature.match(WORD) ?? []).some(
      (word) => isUsed(word) && isUsed(name) && isNewWord(word),
    )
    return isNeeded ? `In ${path}: \`${signature}\`` : []
  })
  const names = [
    ...new Set(added.flatMap(([, line]) => line.replace(STRING, '""').match(WORD) ?? [])),
  ].filter(
    (word) =>
      isUsed(word) &&
      isDeclared(word, added) &&
      !signatures.some((each) => each.includes(word)) &&
      isNewWord(word),
  )
  const written = added.flatMap(([, line]) => literalsIn(line))
  const messages = [
    ...new Set(
      literalsIn(tests).flatMap((expected) =>
        written.flatMap((each) => (each.includes(expected) ? expected : expected.includes(each) ? each : [])),
      ),
    ),
  ]
  return [
    ...new Set(signatures),
    ...names.map((name) => `The name \`${name}\``),
    ...messages.filter((text) => !isGiven(text)).map((text) => `The exact words "${text}"`),
  ].slice(0, MOST_LISTED)
}

/** Up to its body, or to the value that it is given. */
function signatureFrom(lines: string[]): string {
  const text = lines.map((line) => line.trim()).join('\n')
  let depth = 0
  for (const { 0: mark, index } of text.matchAll(/[()[\]{\n;]|=(?!>)|=>/g)) {
    if (depth === 0 && !'(['.includes(mark))
      return text
        .slice(0, index)
        .replace(/\n/g, ' ')
        .replace(/[\s:]+$/, '')
    depth += Number('(['.includes(mark)) - Number(')]'.includes(mark))
  }
  return lines[0]?.trim() ?? ''
}

/** As a parameter, a field or an option that the fix adds. */
function isDeclared(word: string, added: [string, string][]): boolean {
  const declaring = new RegExp(`^\\s*(?:self\\.|this\\.|pub )?${word}\\??\\s*[:=,](?!=)`)
  return added.some(([, line]) => declaring.test(line))
}

/** The fixed stretches of a text's string literals that read as a message. */
function literalsIn(text: string): string[] {
  return [...text.matchAll(STRING)]
    .flatMap(([, , literal = '']) => literal.split(/\$?\{[^}]*\}|%[-#+.\d]*[a-zA-Z]|\\n/))
    .map((each) => each.trim())
    .filter((each) => each.length >= 10 && /^[^=(){};]*\p{L}{2} \p{L}[^={};]*$/u.test(each))
}

export function withInterface(prompt: string, sides: Sides): string {
  const missing = missingInterface(prompt, sides)
  return missing.length === 0
    ? prompt
    : `${prompt}\n\nThe tests rely on these, exactly as written:\n\n${missing.map((each) => `- ${each}`).join('\n')}`
}
