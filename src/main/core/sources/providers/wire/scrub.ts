import { literalPattern } from '#shared/model/literal-pattern.ts'

const MARK = '[key removed]'
// A shorter key is a placeholder such as "EMPTY". Removing it from replies would change a model's answers.
const SHORTEST_SECRET = 8
const MASKED = /(?<![\w-])([\w-]{0,40})(?:[*•]{2,300}|\.{3}|…)([\w-]{0,40})/g

export interface Scrubber {
  /** Removes the whole key. Safe for a model's answer. */
  exact(text: string): string
  /** Also removes a short key and masked echoes such as `sk-ab***yz`. For error text only. */
  thorough(text: string): string
}

/** Whether `recorded` is `text`, but for one key that was removed from it. The key itself isn't needed. */
export function isScrubbedFrom(recorded: string, text: string): boolean {
  const pieces = recorded.split(MARK)
  if (pieces.length === 1) return recorded === text
  const start = recorded.indexOf(MARK)
  const keyLength = (text.length - pieces.join('').length) / (pieces.length - 1)
  return pieces.join(text.slice(start, start + keyLength)) === text
}

/** A header such as `X-Team: research` is no secret, and removing its word would change a model's answers. */
export function scrubberOf(key: string | null, headers: Record<string, string> = {}): Scrubber {
  const secrets = Object.entries(headers)
    .filter(
      ([name, value]) =>
        /key|token|secret|auth|pass|cookie|sig/i.test(name) || /^(?=.*\d)\S{12,}$/.test(value),
    )
    .map(([, value]) => value.replace(/^(Bearer|Basic) /i, ''))
  const each = [key, ...secrets].map(scrubberFor)
  return {
    exact: (text) => each.reduce((rest, scrubber) => scrubber.exact(rest), text),
    thorough: (text) => each.reduce((rest, scrubber) => scrubber.thorough(rest), text),
  }
}

export function scrubberFor(key: string | null): Scrubber {
  if (!key) return { exact: (text) => text, thorough: (text) => text }
  const inJson = JSON.stringify(key).slice(1, -1)
  const spellings = [
    ...new Set([inJson.replaceAll('/', '\\/'), inJson, encodeURIComponent(key.toWellFormed()), key]),
  ]
  const exact = (text: string): string =>
    key.length < SHORTEST_SECRET
      ? text
      : spellings.reduce((rest, spelling) => rest.replaceAll(spelling, MARK), text)
  const isEcho = (head: string, tail: string): boolean =>
    (tail.length >= 3 && key.endsWith(tail)) || (head.length >= 4 && key.startsWith(head))
  const asWord = new RegExp(`(?<![\\w-])${literalPattern(key)}(?![\\w-])`, 'g')
  return {
    exact,
    thorough: (text) =>
      exact(text)
        .replace(asWord, MARK)
        .replace(MASKED, (echo, head, tail) => (isEcho(head, tail) ? MARK : echo)),
  }
}
