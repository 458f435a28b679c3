import type { StoredImage } from '#core/benchmark/traces/images.ts'
import { mean } from '#core/lib/statistics/statistics.ts'
import { OUTCOME_LABELS, OUTCOMES, type Outcome } from '#shared/model/grade.ts'
import type { Standing } from '#shared/model/leaderboard.ts'
import { correctionSentences } from '#shared/text/comparison.ts'
import { showCount, showScore, UNKNOWN } from '#shared/text/display.ts'
import type { EvidenceTask } from '../evidence.ts'
import {
  aside,
  type Block,
  heading,
  list,
  paragraph,
  present,
  section,
  type TableColumn,
  type Text,
  tableOf,
} from './blocks.ts'
import { type BriefContent, modelsAcross, percent } from './content.ts'

type Trace = BriefContent['traces'][number]

function quotations({ shown }: Trace, about: string): Block[] {
  return (shown?.notes ?? []).map((each) => ({
    kind: 'quotation',
    text: each.note,
    by: `${each.reviewer}${each.signed ? '' : ' (unsigned)'}${about}. ${each.about}.`,
  }))
}

/** The notes for the buyer on these traces, but for the examples, which have their own. */
export function notesOn({ traces, tasks, evidence }: BriefContent, test: (trace: Trace) => boolean): Block[] {
  const examples = new Set(evidence.examples.map(({ digest }) => digest))
  const titles = new Map(tasks.map(({ task, title }) => [task, title]))
  return traces
    .filter((trace) => trace.shown && test(trace) && !examples.has(trace.digest))
    .flatMap((trace) => {
      const { task, split, shown, model } = trace
      const name =
        titles.get(task) ??
        (split === 'public' ? task : `${shown?.publicTitle ?? 'a private task'} (${task})`)
      return quotations(trace, `, on ${model ?? 'an unnamed model'} at ${name}`)
    })
}

export function reviewedPasses(content: BriefContent): Block[] {
  const { traces, leaderboard, volumes, anonymous } = content
  const passes = Map.groupBy(
    traces.filter(({ passedChecks }) => passedChecks),
    ({ model }) => model,
  )
  const reviewed = ({ model }: Standing): Trace[] =>
    (passes.get(model) ?? []).filter(({ outcome }) => outcome)
  const share = (outcome: Outcome): TableColumn<Standing> => [
    `${OUTCOME_LABELS[outcome]}:`,
    (each) =>
      percent(
        (100 * reviewed(each).filter((trace) => trace.outcome === outcome).length) / reviewed(each).length,
      ),
  ]
  const table = tableOf<Standing>(
    leaderboard.models.filter((each) => reviewed(each).length > 0),
    ['Model', ({ model }) => model],
    [
      'Passes reviewed:',
      (each) =>
        `${volumes.number(reviewed(each).length)}${anonymous ? '' : ` of ${showCount(passes.get(each.model)?.length ?? 0)}`}`,
    ],
    ...OUTCOMES.map(share),
  )
  const meaning =
    'These attempts passed their checks, and were then reviewed. One that reviewers found partial or rejected is not counted as finished anywhere in this brief.'
  return section('What reviewers thought of the passes', 2, [
    ...present(table.length > 0 && paragraph(meaning)),
    ...table,
    ...list(...correctionSentences(leaderboard, volumes.of)),
    ...notesOn(content, ({ passedChecks }) => passedChecks === true),
  ])
}

export function examples(
  { evidence, traces, figures }: BriefContent,
  pictures: Map<string, StoredImage>,
): Block[] {
  return section(
    'Examples',
    2,
    evidence.examples.flatMap(({ digest, title, prompt, patch, answer, picture }) => {
      const trace = traces.find((each) => each.digest === digest) as Trace
      const image = picture && pictures.get(picture)
      const result =
        trace.passed === null
          ? 'has no result'
          : figures.isScoreOnly
            ? `scored ${showScore(trace.score)}`
            : trace.passed
              ? 'finished it'
              : 'did not finish it'
      return [
        heading(`${title}: ${trace.model ?? 'an unnamed model'} ${result}`, 3),
        ...present<Block>(
          prompt && aside(`The task: ${prompt}`),
          ...quotations(trace, ''),
          image && { kind: 'picture', file: picture, caption: 'The last screenshot of the attempt.', image },
          patch && { kind: 'code', language: 'diff', text: patch },
          answer && { kind: 'code', language: 'text', text: answer },
        ),
      ]
    }),
    aside(
      'The author chose these attempts. They show what the work looks like, and not how often it goes that way.',
    ),
  )
}

/** In an owner's edition alone. */
export function tasksByModel(content: BriefContent): Block[] {
  const byTask = Map.groupBy(content.traces, ({ task }) => task)
  const result = ({ task }: EvidenceTask, model: string): Text => {
    const own = (byTask.get(task) ?? []).filter((trace) => trace.model === model && trace.score !== null)
    const passes = own.filter(({ passed }) => passed).length
    if (own.length === 0) return UNKNOWN
    if (content.figures.isScoreOnly) return showScore(mean(own.map(({ score }) => Number(score))))
    const text = own.length > 1 ? `${passes} of ${own.length}` : passes ? 'Finished' : 'No'
    return passes === own.length ? { strong: text } : text
  }
  const table = tableOf<EvidenceTask>(
    content.tasks
      .filter(({ title }) => title)
      .sort((a, b) => String(a.title).localeCompare(String(b.title), 'en', { numeric: true })),
    ['Task', ({ title = '' }) => title],
    ...modelsAcross(content).map(
      ({ model }): TableColumn<EvidenceTask> => [`${model}:`, (task) => result(task, model)],
    ),
  )
  return section('Your tasks, by model', 2, table)
}
