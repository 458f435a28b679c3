import type { SecretKind } from '#shared/api/briefs.ts'
import { readingsOf } from './readings.ts'
import { type Match, type Needle, SHORTEST_NEEDLE, search } from './search.ts'
import { passageAt, runsOf, type Words, wordsOf } from './words.ts'

/** Something of a holdout that outsiders must not read. */
export interface Secret {
  task: string
  kind: SecretKind
  text: string
  /** True for a prompt that is only part of its task, which other tasks may therefore repeat. */
  partial?: boolean
}

/** Both are called once for each batch of texts, so that neither has to be held in memory. */
export interface Corpus {
  secrets(): Iterable<Secret>
  /** What is public already. A holdout may share it, as boilerplate. */
  publicTexts(): Iterable<string>
}

export interface Overlap<Source> {
  source: Source
  task: string
  kind: SecretKind
  passage: string
}

interface SecretNeedle extends Needle {
  secret: Pick<Secret, 'task' | 'kind'>
  /** False for what stays secret even if a public task holds it. */
  excusable: boolean
}

const WORDS_IN_A_ROW = 8
const BATCH_LETTERS = 4_000_000

/** The passages of `sources` that give away a secret: for each source and task, the longest of each kind. */
export function findOverlaps<Source extends { text: string }>(
  sources: Iterable<Source>,
  corpus: Corpus,
): Overlap<Source>[] {
  return [...batches(sources, (source) => source.text).flatMap((batch) => overlapsIn(batch, corpus))]
}

function overlapsIn<Source>(batch: { source: Source; words: Words }[], corpus: Corpus): Overlap<Source>[] {
  const texts = batch.map(({ words }) => words)
  const shared = sharedWithPublic(texts, corpus)
  const needles = needlesOf(corpus).filter((needle) => !(needle.excusable && shared.has(needle.letters)))
  const matches = Map.groupBy(
    search(texts, needles),
    ({ text, needle: { secret } }) => `${text} ${secret.kind} ${secret.task}`,
  )
  return [...matches.values()].map((group) => {
    const { text, needle } = group[0] as Match<SecretNeedle>
    const { source, words } = batch[text] as (typeof batch)[number]
    return { source, ...needle.secret, passage: passageAt(words, ...longestStretch(group)) }
  })
}

/** The needles that occur in these texts and also in a public task. */
function sharedWithPublic(texts: Words[], corpus: Corpus): Set<string> {
  const found = new Map<string, Needle>()
  // Boilerplate recurs in every holdout; once it has been found, it needn't be looked for again.
  const unseen = needlesOf(corpus).filter((needle) => needle.excusable && !found.has(needle.letters))
  for (const { needle } of search(texts, unseen)) found.set(needle.letters, needle)
  const shared = new Set<string>()
  if (found.size === 0) return shared
  for (const batch of batches(corpus.publicTexts(), String)) {
    const open = found.values().filter((needle) => !shared.has(needle.letters))
    for (const { needle } of search(
      batch.map(({ words }) => words),
      open,
    ))
      shared.add(needle.letters)
  }
  return shared
}

function* needlesOf(corpus: Corpus): Generator<SecretNeedle> {
  for (const { text, partial, ...secret } of eachReading(corpus.secrets())) {
    const words = wordsOf(text)
    const { letters } = words
    const count = words.ranges.length
    if (letters.length < SHORTEST_NEEDLE) continue
    if (secret.kind === 'canary') {
      yield { secret, letters, wholeWords: false, excusable: false }
    } else if (count >= WORDS_IN_A_ROW) {
      for (const run of runsOf(words, WORDS_IN_A_ROW))
        yield { secret, letters: run, wholeWords: false, excusable: true }
      // A public task that holds a whole holdout is a leak, not boilerplate.
      if (secret.kind === 'prompt' && !partial) yield { secret, letters, wholeWords: false, excusable: false }
    } else if (isDistinctive(secret.kind, words)) {
      yield { secret, letters, wholeWords: true, excusable: true }
    }
  }
}

function* eachReading(secrets: Iterable<Secret>): Generator<Secret> {
  for (const secret of secrets) for (const text of readingsOf(secret.text)) yield { ...secret, text }
}

/** Whether a text of fewer than eight words is unusual enough that meeting it is no coincidence. */
function isDistinctive(kind: SecretKind, { letters, ranges, text }: Words): boolean {
  if (kind === 'output' || kind === 'tests' || kind === 'files') return false
  if (kind === 'name' && ranges.length > 1 && letters.length >= 6) return true
  if (/^\d+$/.test(letters)) return letters.replace(/^0+|0+$/g, '').length >= 5
  const isIdentifier = ranges.length > 1 && !/\s/.test(text.trim())
  return letters.length >= (isIdentifier ? 10 : 12) || (letters.length >= 6 && /\d/.test(letters))
}

function longestStretch(matches: Match<Needle>[]): [start: number, end: number] {
  let current = { start: 0, end: -1 }
  let best = current
  for (const { start, needle } of matches.toSorted((a, b) => a.start - b.start)) {
    const end = start + needle.letters.length
    current =
      start <= current.end ? { start: current.start, end: Math.max(current.end, end) } : { start, end }
    if (current.end - current.start > best.end - best.start) best = current
  }
  return [best.start, best.end]
}

function* batches<Source>(
  sources: Iterable<Source>,
  textOf: (source: Source) => string,
): Generator<{ source: Source; words: Words }[]> {
  let batch: { source: Source; words: Words }[] = []
  let letters = 0
  for (const source of sources) {
    const words = wordsOf(readingsOf(textOf(source)).join('\n'))
    batch.push({ source, words })
    letters += words.letters.length + 1
    if (letters < BATCH_LETTERS) continue
    yield batch
    batch = []
    letters = 0
  }
  if (batch.length > 0) yield batch
}
