import type { TaskPacket } from '#shared/model/task.ts'
import { runsOf, wordsOf } from './words.ts'

export interface NearDuplicate {
  holdout: string
  open: string
  /** Dice's coefficient over pairs of words, from 0 to 1. */
  similarity: number
}

interface Prompt {
  id: string
  split: TaskPacket['split']
  letters: string
  pairs: string[]
}

const SIMILAR_FROM = 0.7
const MOST_VARIANTS = 9
const PAIRS_OF_A_QUESTION = 8

/** For each holdout, the public task whose prompt is most like it, where that is too like it. */
export function nearDuplicates(
  tasks: { id: string; packet: Pick<TaskPacket, 'split' | 'prompt'> }[],
): NearDuplicate[] {
  const prompts = tasks.map(({ id, packet }): Prompt => {
    const words = wordsOf(packet.prompt ?? '')
    return { id, split: packet.split, letters: words.letters, pairs: [...new Set(runsOf(words, 2))] }
  })
  // What many different prompts say is boilerplate, and makes no two of them alike.
  const uses = new Map<string, number>()
  const distinct = new Map(prompts.map((prompt) => [prompt.letters, prompt]))
  for (const { pairs } of distinct.values())
    for (const pair of pairs) uses.set(pair, (uses.get(pair) ?? 0) + 1)
  const sharedBy = (fewerThan: number, among: Prompt[]): Prompt[] =>
    among.map((prompt) => ({
      ...prompt,
      pairs: prompt.pairs.filter((pair) => Number(uses.get(pair)) < fewerThan),
    }))
  const templateFrom = Math.min(200, Math.max(3, distinct.size / 10))
  const ownWords = sharedBy(templateFrom, prompts)
  // A few prompts that share nearly all their words are variants of one, and only many make a template.
  const variants = sharedBy(
    Math.max(templateFrom, Math.min(MOST_VARIANTS + 1, distinct.size / 2)),
    prompts.filter((_, index) => Number(ownWords[index]?.pairs.length) < PAIRS_OF_A_QUESTION),
  )
  const found = new Map([...closestIn(variants), ...closestIn(ownWords)].map((each) => [each.holdout, each]))
  return tasks.flatMap(({ id }) => found.get(id) ?? [])
}

function closestIn(prompts: Prompt[]): NearDuplicate[] {
  const open = prompts.filter((prompt) => prompt.split === 'public' && prompt.letters)
  const byLetters = new Map(open.map((prompt) => [prompt.letters, prompt]))
  const byPair = Map.groupBy(
    open.flatMap((prompt) => prompt.pairs.map((pair) => ({ pair, prompt }))),
    ({ pair }) => pair,
  )
  return prompts.flatMap(({ id: holdout, split, letters, pairs }) => {
    if (split !== 'holdout') return []
    const twin = byLetters.get(letters)
    if (twin) return [{ holdout, open: twin.id, similarity: 1 }]
    const sharers = Map.groupBy(
      pairs.flatMap((pair) => byPair.get(pair) ?? []),
      ({ prompt }) => prompt,
    )
    return [...sharers]
      .map(([prompt, shared]) => ({
        holdout,
        open: prompt.id,
        similarity: (2 * shared.length) / (pairs.length + prompt.pairs.length),
      }))
      .filter(({ similarity }) => similarity >= SIMILAR_FROM)
      .sort((a, b) => b.similarity - a.similarity)
      .slice(0, 1)
  })
}
