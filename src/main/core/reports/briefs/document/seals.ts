import { counted, sentences, showCount, showTime } from '#shared/text/display.ts'
import type { CarriedOver } from '../history/schema.ts'
import { type Block, list, type Phrase, paragraph, present, section } from './blocks.ts'
import type { BriefContent } from './content.ts'
export function seals({ evidence, anonymous }: BriefContent): Block[] {
  if (anonymous) return []
  const unsealed = evidence.traces.length - evidence.seals.reduce((sum, seal) => sum + seal.traces, 0)
  const points = evidence.seals.map(({ version, sealedAt, tasks, root, traces, imported, scoredLater }) => [
    `${counted(traces, 'trace')} ran under the seal of version ${version}, made on ${showTime(sealedAt)} over ${counted(tasks, 'task')}, with the root `,
    { code: root },
    sentences(
      '.',
      imported > 0 &&
        `Holdfast did not run ${showCount(imported)} of them: they were imported after the seal, and their files give no earlier date.`,
      scoredLater > 0 && `Another version's checks scored ${showCount(scoredLater)} of them.`,
    ),
  ])
  const advice =
    'A seal shows that the tasks were fixed before the run only if you received its file before the run. Compare its root with the one here.'
  return section(
    'Seals',
    3,
    list(
      ...points,
      evidence.carriedOver && carried(evidence.carriedOver),
      unsealed > 0 &&
        `${counted(unsealed, 'trace')} ran under no seal, so nothing shows that the tasks were fixed beforehand.`,
    ),
    ...present((points.length > 0 || evidence.carriedOver) && paragraph(advice)),
  )
}

function carried({ version, sealedAt, tasks, root, traces }: CarriedOver): Phrase[] {
  return [
    `The suite rolled over to version ${version} on ${showTime(sealedAt)}, with a seal over ${counted(tasks, 'task')} whose root is `,
    { code: root },
    `. ${counted(traces, 'trace is', 'traces are')} kept from before it, on tasks that it holds unrevised. Kept traces are counted under the seal that they ran under, if any.`,
  ]
}
