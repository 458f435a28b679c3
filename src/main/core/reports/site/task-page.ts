import { type Content, facts, type Html, html, page, table } from '#core/lib/markup/html.ts'
import { OUTCOME_LABELS } from '#shared/model/grade.ts'
import { DECIDER_LABELS, type LedgerRow } from '#shared/model/ledger.ts'
import { PROSE_FIELDS, packetId, showPins, type TaskPacket } from '#shared/model/task.ts'
import { resultLabel } from '#shared/text/counting.ts'
import { showCost, showCount, showDuration, showScore, showTime, UNKNOWN } from '#shared/text/display.ts'
import { type PublicTrace, storedImages, type TraceContent } from './public-trace.ts'

export interface PublicTask {
  id: string
  version: number
  packet: TaskPacket
  rows: LedgerRow[]
  /** Its page's file name, without the extension. */
  slug: string
}

const EXCERPT_LENGTH = 800

export function bundleName({ slug }: PublicTask, index: number): string {
  return `bundles/${slug}-${index + 1}.zip`
}

export function taskPage(
  suite: { id: string; title: string },
  task: PublicTask,
  traces: PublicTrace[],
): string {
  const { id, version, packet, rows } = task
  const title = packet.title ?? id
  const results = traces.map((trace, index) => [
    html`<a href="#trace-${index + 1}">${trace.model ?? 'Model unknown'}</a>`,
    resultLabel(trace),
    trace.outcome ? OUTCOME_LABELS[trace.outcome] : UNKNOWN,
    scoreOf(trace),
    showCost(trace.costUsd),
    showDuration(trace.latencyMs),
  ])
  return page(title, [
    html`<a href="../index.html">${suite.title}</a><h1>${title}</h1><p class="muted">${packetId(suite.id, id, version)}</p>`,
    html`<h2>The task</h2>${packet.prompt && html`<pre>${packet.prompt}</pre>`}`,
    facts([
      ...PROSE_FIELDS.map(([field, name]): [string, Content] => [name, packet[field]]),
      ['Expected evidence', packet.expectedEvidence?.join('\n')],
      ...(['Domain', 'Category', 'Difficulty', 'Source', 'Replaces'] as const).map(
        (name): [string, Content] => [name, packet[name.toLowerCase() as Lowercase<typeof name>]],
      ),
      ['Retirement', packet.retirementStatus],
      ['Pins', showPins(packet.pins)],
      ['Pass mark', packet.passMark],
      ['Files', packet.files?.map(({ path, sha256 }) => `${path} (SHA-256 ${sha256})`).join('\n')],
    ]),
    rows.length > 0 &&
      html`<h2>Checks</h2>${table(
        ['Check', 'Component', 'Decided by', 'Points:'],
        rows.map((row) => [
          row.description,
          row.component ?? UNKNOWN,
          DECIDER_LABELS[row.decidedBy],
          showScore(row.weight),
        ]),
      )}`,
    html`<h2>Replay</h2><p>In the vault that holds this suite:</p><pre>holdfast replay --suite ${shellWord(suite.id)} --task ${shellWord(id)}</pre>`,
    html`<h2>Results</h2>`,
    traces.length > 0
      ? table(['Model', 'Result', "Reviewer's outcome", 'Score:', 'Cost:', 'Time:'], results)
      : html`<p>No model has attempted this task.</p>`,
    traces.map((trace, index) => traceCard(trace, index, bundleName(task, index))),
  ])
}

function traceCard(trace: PublicTrace, index: number, bundle: string): Html {
  const notes = trace.notes.map(({ reviewer, outcome, note }): [string, Content] => [
    `Note by ${reviewer}`,
    `${OUTCOME_LABELS[outcome]}. ${note}`,
  ])
  const body = trace.content
    ? evidence(trace, trace.content, notes, bundle)
    : [
        facts(notes),
        html`<p class="muted">This trace's content is withheld, because part of it overlaps a holdout.</p>`,
      ]
  return html`<article id="trace-${index + 1}"><h3>${trace.model ?? 'Model unknown'}: ${resultLabel(trace)}, ${scoreOf(trace)}</h3>${body}</article>\n`
}

function evidence(
  trace: PublicTrace,
  content: TraceContent,
  notes: [string, Content][],
  bundle: string,
): Content {
  const { output, ledger } = content
  const screenshot = storedImages(content).at(-1)
  const lost = ledger.filter((row) => row.earned !== null && row.earned < row.weight)
  const reason = trace.passed
    ? ''
    : [
        trace.status !== 'completed' && (content.statusDetail ?? trace.status),
        ...lost.map((row) => row.evidence),
      ]
        .filter(Boolean)
        .join('\n')
  return [
    output &&
      html`<pre>${output.slice(0, EXCERPT_LENGTH).toWellFormed()}${output.length > EXCERPT_LENGTH && '…'}</pre>`,
    screenshot && html`<img src="../images/${screenshot.name}" alt="The trace's last image">`,
    facts([['Failure reason', reason ? [...new Set(reason.split('\n'))].join('\n') : undefined], ...notes]),
    ledger.length > 0 &&
      table(
        ['Ledger', 'Decided by', 'Evidence', 'Earned:'],
        ledger.map((row) => [
          row.description ?? row.check,
          DECIDER_LABELS[row.decidedBy],
          row.evidence,
          `${row.earned === null ? 'pending' : showScore(row.earned)} / ${showScore(row.weight)}`,
        ]),
      ),
    facts([
      ['Trace', content.traceId],
      ['Model version', content.modelVersion],
      ['Provider', content.provider],
      ['Source', content.source],
      ['Created', trace.createdAt && showTime(trace.createdAt)],
      ['Seed', trace.runSeed],
      [
        'Task version',
        `${trace.taskVersion}, ${content.seal === null ? 'not sealed' : `under the seal of suite version ${content.seal}`}`,
      ],
      ['Tokens in, out', `${showCount(trace.inputTokens)}, ${showCount(trace.outputTokens)}`],
    ]),
    html`<a href="../${bundle}" download>Download this trace's artifacts</a>`,
  ]
}

function scoreOf({ counted: { score }, scoreRange }: PublicTrace): string {
  return (score === null && scoreRange?.map(showScore).join(' to ')) || showScore(score)
}

function shellWord(text: string): string {
  return /^[\w./@-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`
}
