import type { RecordedCall } from '#shared/model/calls.ts'
import { describeMark, type Grade, gradeLabels, OUTCOME_LABELS } from '#shared/model/grade.ts'
import { isOverridden } from '#shared/model/ledger.ts'
import type { Note } from '#shared/model/note.ts'
import type { DeskTrace } from '#shared/model/queue.ts'
import { PROSE_FIELDS } from '#shared/model/task.ts'
import type { Step, TraceDetail } from '#shared/model/trace.ts'
import { explainCount, resultLabel } from '#shared/text/counting.ts'
import { showCost, showCount, showDuration, showScore, showTime } from '#shared/text/display.ts'
import { describeAnchor, describeOriginal } from '#shared/text/review.ts'
import { table } from './terminal.ts'

export function describeTrace(
  trace: TraceDetail,
  steps: Step[],
  patch: string | null,
  calls: RecordedCall[],
): string {
  const retried = calls.flatMap((call) => call.exchanges).filter((each) => each.retryDelayMs !== null)
  const range = trace.scoreRange && `pending, ${trace.scoreRange.map(showScore).join(' to ')}`
  const ledger = table(
    ['Check', 'Earned:', 'Of:', 'Decided by', 'Evidence'],
    trace.ledger.map((row) => [
      row.check,
      row.earned === null ? 'pending' : showScore(row.earned),
      showScore(row.weight),
      row.decidedBy,
      [row.description, row.evidence, isOverridden(row) && describeOriginal(row)].filter(Boolean).join('\n'),
    ]),
  )
  const sections = [
    [
      `${trace.task} (${trace.split}), by ${trace.model ?? 'an unknown model'}`,
      `${resultLabel(trace)}. Score: ${(trace.counted.score === null && range) || showScore(trace.counted.score)}. Status: ${trace.status}${trace.statusDetail ? ` (${trace.statusDetail})` : ''}.`,
      ...[explainCount(trace) ?? []].flat(),
      `Tokens: ${showCount(trace.inputTokens)} in, ${showCount(trace.outputTokens)} out. Cost: ${showCost(trace.costUsd)}. Time: ${showDuration(trace.latencyMs)}.`,
    ].join('\n'),
    ...steps.map(describeStep),
    retried.length > 0 &&
      [
        '── retries',
        ...retried.map((each) => `${each.fault}; waited ${showDuration(each.retryDelayMs)}`),
      ].join('\n'),
    patch && `── patch\n${patch.trim()}`,
    trace.ledger.length > 0 && `── ledger\n${ledger}`,
    ...trace.grades.map(describeGrade),
    ...trace.notes.map(describeNote),
  ]
  return sections.filter(Boolean).join('\n\n')
}

function describeStep(step: Step, index: number): string {
  const calls = (step.toolCalls ?? []).map(
    ({ name, input }) => `→ ${name}: ${typeof input === 'string' ? input : JSON.stringify(input)}`,
  )
  const heading = `── ${index + 1}. ${step.role}${step.failure ? ` (${step.failure})` : ''}`
  return [heading, step.text.trim(), ...calls, ...(step.images ?? []).map(() => '[image]')]
    .filter(Boolean)
    .join('\n')
}

/** The task's guidance, numbered as `--found` and `--met` name it. */
export function describeGuidance({ packet, criteria }: DeskTrace): string[] {
  const expected = (packet.expectedEvidence ?? []).map((item, index) => `${index + 1}. ${item}`)
  const lists = {
    'expected evidence': expected,
    criteria: criteria.map(({ check, description }) => `${check}: ${description}`),
  }
  return [
    ...PROSE_FIELDS.flatMap(([field, name]) =>
      packet[field] ? `── ${name.toLowerCase()}\n${packet[field]}` : [],
    ),
    ...Object.entries(lists).flatMap(([name, lines]) =>
      lines.length > 0 ? `── ${name}\n${lines.join('\n')}` : [],
    ),
  ]
}

export function describeBlind(trace: DeskTrace, steps: Step[], patch: string | null): string {
  const sections = [
    `${trace.task} (${trace.split}), blind. Status: ${trace.status}.`,
    ...steps.map(describeStep),
    steps.length === 0 && trace.packet.prompt && `── prompt\n${trace.packet.prompt.trim()}`,
    steps.length === 0 && trace.output !== null && `── answer\n${trace.output.trim()}`,
    patch && `── patch\n${patch.trim()}`,
    ...trace.grades.map(describeGrade),
    ...trace.notes.map(describeNote),
  ]
  return sections.filter(Boolean).join('\n\n')
}

function audience({ forBuyer }: Grade | Note): string {
  return forBuyer ? 'For the buyer' : 'Internal'
}

function describeGrade(grade: Grade): string {
  const labels = gradeLabels(grade).join(', ').toLowerCase()
  const lines = [
    `── ${grade.current ? 'grade' : 'earlier grade'}: ${OUTCOME_LABELS[grade.outcome]}, by ${grade.reviewer}, ${showTime(grade.createdAt)}${labels && ` (${labels})`}`,
    grade.failureReason && `Failure reason: ${grade.failureReason}`,
    ...grade.marks.map(describeMark),
    ...grade.evidenceSeen.map((item) => `Found: ${item}`),
    grade.excerpt && `Excerpt: ${grade.excerpt}`,
    grade.note !== null && `${audience(grade)}: ${grade.note}`,
  ]
  return lines.filter(Boolean).join('\n')
}

function describeNote(note: Note): string {
  return [
    `── note ${note.id} on ${describeAnchor(note.anchor)}, by ${note.reviewer}, ${showTime(note.createdAt)}`,
    `${audience(note)}: ${note.text}`,
    ...note.images.map(({ name }) => `[image: ${name}]`),
  ].join('\n')
}
