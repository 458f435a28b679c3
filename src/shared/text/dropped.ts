import type { Grading } from '../model/playback.ts'

const NAMED = 5

/** One sentence for each reason why a part of a patch was left out. */
export function droppedSentences({ dropped, droppedBecause = [] }: Grading): string[] {
  return [
    ...Map.groupBy(dropped, (_, index) => droppedBecause[index] ?? 'it is a test, a runner or a binary file'),
  ].map(([reason, paths]) => {
    const more = paths.length > NAMED ? ` and ${paths.length - NAMED} more` : ''
    return `The change to ${paths.slice(0, NAMED).join(', ')}${more} was dropped, because ${reason}.`
  })
}
