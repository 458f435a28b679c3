import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { stringify } from 'yaml'
import { namesIn } from '#core/lib/files/names-in.ts'
import { resolvePath } from '#core/lib/files/paths.ts'
import { literal, table } from '#core/lib/markup/markdown.ts'
import { isPlainPath } from '#core/lib/patches/tree.ts'
import type { DisclosedTrace } from '#shared/api/briefs.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { DECIDER_LABELS, isOverridden } from '#shared/model/ledger.ts'
import type { TaskPacket } from '#shared/model/task.ts'
import { showScore, UNKNOWN } from '#shared/text/display.ts'
import { describeOriginal } from '#shared/text/review.ts'
import { traceHeadline } from '#shared/text/verification-summary.ts'
import type { ChallengeAnswer } from './format.ts'

type Entry = [path: string, content: string | Buffer | null]

/** Writes a verified answer as files to read. */
export function unpack(typed: string, { versions }: ChallengeAnswer, traces: DisclosedTrace[]): string {
  const out = resolvePath(typed)
  if (namesIn(out).length > 0)
    throw new HoldfastError('bad-input', `${out} holds other files. Choose a new or empty folder.`)
  const entries = [...versions.flatMap(taskEntries), ...traces.flatMap(traceEntries)]
  const odd = entries.find(([path]) => !isPlainPath(path.replaceAll('\\', '/')))
  if (odd)
    throw new HoldfastError('bad-input', `The answer names a file that can't be written safely: ${odd[0]}`)
  for (const [path, content] of entries) {
    if (content === null) continue
    mkdirSync(dirname(join(out, path)), { recursive: true, mode: 0o700 })
    writeFileSync(join(out, path), content, { mode: 0o600 })
  }
  return out
}

function taskEntries({ task, files }: ChallengeAnswer['versions'][number]): Entry[] {
  const folder = `task-version-${task.version}`
  return [
    [`${folder}/task.yaml`, stringify({ id: task.id, ...task.packet })],
    ...((task.packet as Partial<TaskPacket>).files ?? []).map(
      ({ path, sha256 }): Entry => [`${folder}/files/${path}`, Buffer.from(files[sha256] ?? '', 'base64')],
    ),
  ]
}

function traceEntries(trace: DisclosedTrace): Entry[] {
  const folder = `trace-${trace.digest.slice(0, 12)}`
  const tests = trace.tests.flatMap(({ name, passed, failed }) => [
    ...failed.map((test) => `failed  ${name}: ${test}\n`),
    ...passed.map((test) => `passed  ${name}: ${test}\n`),
  ])
  return [
    [`${folder}/ledger.md`, ledgerPage(trace)],
    [`${folder}/output.txt`, trace.output],
    [`${folder}/patch.diff`, trace.patch],
    [`${folder}/test.log`, trace.log],
    [`${folder}/tests.txt`, tests.join('') || null],
  ]
}

function ledgerPage(trace: DisclosedTrace): string {
  const rows = trace.ledger.map((row) => [
    row.description ?? row.check,
    showScore(row.earned),
    showScore(row.weight),
    DECIDER_LABELS[row.decidedBy] ?? UNKNOWN,
    `${row.evidence} ${isOverridden(row) ? describeOriginal(row) : ''}`,
  ])
  const ledger =
    rows.length > 0 ? table(['Check', 'Earned:', 'Of:', 'Decided by', 'Evidence'], rows) : 'It has no ledger.'
  return `# ${literal(traceHeadline(trace))}\n\n${ledger}\n`
}
