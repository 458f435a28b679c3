import {
  counted,
  showCost,
  showCount,
  showInterval,
  showRate,
  showScore,
  showTime,
  UNKNOWN,
} from '#shared/display.ts'
import type { Leaderboard } from '#shared/leaderboard.ts'
import { cautions, pairVerdict, readout, showPreferences } from '#shared/readout.ts'
import { RESULT_LABELS, resultOf } from '#shared/trace.ts'
import type { BriefContent, Representative } from './content.ts'
import {
  BRIEF_FILE,
  BRIEF_NAMESPACE,
  type Manifest,
  renderManifest,
  SIGNATURE_FILE,
  SIGNERS_FILE,
} from './manifest.ts'
import { literal, quotation, table } from './markdown.ts'

export interface Issuer {
  name: string
  issuedAt: string
  /** `null` in a preview, which is not signed. */
  manifest: Manifest | null
}

// Past this many models, only neighbours in the ranking are printed; evidence.json has every pair.
const ALL_PAIRS_UP_TO = 6

export function renderMarkdown(content: BriefContent, issuer: Issuer): string {
  const { suite, leaderboard } = content
  const blocks = [
    `# ${literal(suite.title)}: model evaluation brief`,
    `Issued by ${literal(issuer.name)} on ${showTime(issuer.issuedAt)}, from version ${literal(suite.version)} of the suite.`,
    ...readoutSection(content),
    ...comparisonSection(leaderboard),
    ...tracesSection(content.representatives),
    ...sealsSection(content),
    ...METHOD_SECTION,
    ...verifySection(issuer.manifest),
  ]
  return `${blocks.join('\n\n')}\n`
}

function readoutSection({
  leaderboard,
  tasks,
  traces,
  gradedTraces,
  overriddenTraces,
}: BriefContent): string[] {
  const evidence =
    `The evidence is ${counted(traces.length, 'trace')} of ${counted(leaderboard.models.length, 'model')} ` +
    `on ${counted(tasks.public + tasks.holdout, 'task')} (${showCount(tasks.public)} public, ${showCount(tasks.holdout)} holdout). ` +
    `Reviewers graded ${counted(gradedTraces, 'trace')}.` +
    (overriddenTraces > 0
      ? ` They overrode a check in ${counted(overriddenTraces, 'trace')}, and the scores include that.`
      : '')
  const points = [evidence, ...cautions(leaderboard).map(literal)]
  return [
    '## Readout',
    readout(leaderboard, (model) => `**${literal(model)}**`),
    points.map((point) => `- ${point}`).join('\n'),
  ]
}

function comparisonSection({ models, pairs }: Leaderboard): string[] {
  if (models.length === 0) return []
  const standings = table(
    [
      'Model',
      'Score:',
      '95% interval:',
      'Pass rate:',
      '95% interval:',
      'Tasks:',
      'Traces:',
      'Errors:',
      'Unscored:',
      'Mean cost:',
    ],
    models.map((each) => [
      literal(each.model),
      ...[
        showScore(each.score),
        showInterval(each.interval),
        showRate(each.passRate),
        showInterval(each.passInterval),
      ],
      ...[each.tasks, each.traces, each.errors, each.unscored].map(showCount),
      literal(showCost(each.meanCostUsd)),
    ]),
  )
  const rank = new Map(models.map((each, index) => [each.model, index]))
  const printed = pairs.filter(
    ({ a, b, tasks }) =>
      tasks > 0 && (models.length <= ALL_PAIRS_UP_TO || rank.get(b) === Number(rank.get(a)) + 1),
  )
  const isCompared = printed.some((pair) => pair.preferences)
  const differences = table(
    [
      'Model',
      'Against',
      'Shared tasks:',
      'Difference:',
      '95% interval:',
      'Verdict',
      ...(isCompared ? ['Blind choices'] : []),
    ],
    printed.map((pair) => [
      ...[
        literal(pair.a),
        literal(pair.b),
        showCount(pair.tasks),
        showScore(pair.difference),
        showInterval(pair.interval),
      ],
      pairVerdict(pair, literal),
      ...(isCompared ? [showPreferences(pair)] : []),
    ]),
  )
  return [
    '## Model comparison',
    standings,
    `A dash (${UNKNOWN}) stands for a figure that was not measured. It does not mean zero.`,
    ...(printed.length > 0 ? ['### Head to head', differences] : []),
  ]
}

function tracesSection(traces: Representative[]): string[] {
  if (traces.length === 0) return []
  const cell = (text: string | null): string => (text === null ? UNKNOWN : literal(text))
  const overview = table(
    ['Task', 'Split', 'Domain', 'Difficulty', 'Model', 'Result', 'Score:'],
    traces.map((trace) => [
      ...[nameOf(trace), trace.split, trace.domain, trace.difficulty, trace.model].map(cell),
      RESULT_LABELS[resultOf(trace)],
      showScore(trace.score),
    ]),
  )
  const notes = traces.flatMap((trace) =>
    trace.notes.flatMap(({ reviewer, signed, about, note }) => [
      `**${literal(nameOf(trace))}**, ${literal(trace.model ?? 'model unknown')}. ${about}, by ${literal(reviewer)}${signed ? '' : ' (unsigned)'}:`,
      quotation(note),
    ]),
  )
  return [
    '## Representative traces',
    'These are the traces that reviewers wrote about for you, with a pass and a failure of each leading model. ' +
      'A holdout is named by a handle, because its text would lose its worth once seen.',
    overview,
    ...(notes.length > 0 ? ["### Reviewers' notes", ...notes] : []),
  ]
}

function nameOf({ task, publicTitle }: Representative): string {
  return publicTitle ? `${publicTitle} (${task})` : task
}

function sealsSection({ seals, traces }: BriefContent): string[] {
  const unsealed = traces.length - seals.reduce((sum, seal) => sum + seal.traces, 0)
  const points = seals.map(({ version, sealedAt, tasks, root, traces, imported, scoredLater }) =>
    [
      `${counted(traces, 'trace')} ran under the seal of version ${literal(version)}, made on ${showTime(sealedAt)} over ${counted(tasks, 'task')}, with the root \`${root}\`.`,
      imported > 0 &&
        `Holdfast did not run ${showCount(imported)} of them: they were imported after the seal, and their files give no earlier date.`,
      scoredLater > 0 && `Another version's checks scored ${showCount(scoredLater)} of them.`,
    ]
      .filter(Boolean)
      .join(' '),
  )
  if (unsealed > 0)
    points.push(
      `${counted(unsealed, 'trace')} ran under no seal, so nothing shows that the tasks were fixed beforehand.`,
    )
  const advice =
    'A seal shows that the tasks were fixed before the run only if you received its file before the run. Compare its root with the one here.'
  return points.length === 0
    ? []
    : ['## Seals', points.map((point) => `- ${point}`).join('\n'), ...(seals.length > 0 ? [advice] : [])]
}

const METHOD_SECTION = [
  '## Method',
  [
    "- A model's score is the mean over tasks of its mean on each task, so repeats of a task count once. Its pass rate is computed the same way.",
    "- Intervals count tasks: Wilson's for pass or fail results, Student's t for graded scores.",
    "- Two models are compared on the tasks that both attempted, by McNemar's exact test for single pass or fail results and by the paired t-test otherwise. The p shown is before Holm's correction for the number of pairs; the verdict is after it, at the 5% level.",
    "- A reviewer's outcome, or blind choice between two traces, is reported beside a score and does not change it. Only a criterion mark or an override does.",
  ].join('\n'),
]

function verifySection(manifest: Manifest | null): string[] {
  if (!manifest)
    return [
      '## Verify this brief',
      "The signer's fingerprint, the head of the vault's chain and the hashes of the files appear here once the brief is signed.",
    ]
  return [
    '## Verify this brief',
    "Get the signer's fingerprint from them by another route than this brief. Then, in this folder, run:",
    '```\nholdfast verify . --signer FINGERPRINT\n```',
    `Without Holdfast, OpenSSH checks ${BRIEF_FILE} and prints the fingerprint to compare:`,
    `\`\`\`\nssh-keygen -Y verify -f ${SIGNERS_FILE} -I ${manifest.principal} -n ${BRIEF_NAMESPACE} -s ${SIGNATURE_FILE} < ${BRIEF_FILE}\n\`\`\``,
    "The signature covers this block, which holds the head of the vault's hash chain and the hash of each other file.",
    renderManifest(manifest),
  ]
}
