import type { AttestationAccepted, Attested, DraftedTask, Mined, PreparationStep } from '../api/coding.ts'
import type { TaskTrial } from '../api/suites.ts'
import { type Attestation, type Replication, ROLE_LABELS } from '../model/acceptance.ts'
import { counted, sentences, showCount, showRate, showScore } from './display.ts'

// How the window and the command line report on acceptance.

export const TRIAL_COLUMNS = [
  'Task',
  'Tests',
  'Reference',
  'Empty and blank',
  'Wrong',
  'Accidental',
  'Flaky',
  'Leaks',
  'Empty earns',
]

export function trialCells({
  task,
  tests,
  solutions,
  accidental,
  flaky,
  leaks,
  emptyScore,
}: TaskTrial): string[] {
  const of = (...kinds: string[]): TaskTrial['solutions'] =>
    solutions.filter(({ kind }) => kinds.includes(kind))
  const [reference] = of('reference')
  const failing = (group: TaskTrial['solutions']): string =>
    group.length === 0 ? 'none' : `${group.filter(({ passes }) => !passes).length} of ${group.length} fail`
  const standing = reference
    ? reference.green === tests
      ? 'passes'
      : `${reference.green} of ${tests}`
    : 'none'
  return [
    task,
    String(tests),
    standing,
    failing(of('empty', 'blank')),
    failing(of('wrong')),
    ...[accidental.length, flaky.length, leaks].map(String),
    showScore(emptyScore),
  ]
}

export function replicationSummary({
  ok,
  bar,
  agreed,
  compared,
  agreement,
  environment,
  tasks,
}: Replication): string {
  const below = tasks.filter((task) => !task.ok).length
  return sentences(
    `${showCount(agreed)} of ${counted(compared, 'test result')} agree (${showRate(agreement)}) under ${environment}.`,
    ok ? `Every task meets the bar of ${bar}%.` : `Below the bar of ${bar}%: ${counted(below, 'task')}.`,
  )
}

export function disagreementsIn({ tasks }: Replication): [place: string, message: string][] {
  return tasks.flatMap(({ task, agreement, disagreements }) =>
    disagreements.map(({ subject, test, passedHere }): [string, string] => [
      `${task} (${showRate(agreement)}), ${subject}`,
      `"${test}" ${passedHere ? 'passed here and not there' : 'passed there and not here'}.`,
    ]),
  )
}

export function failuresOf({ failed }: Pick<Attested, 'failed'>): string | false {
  return (
    failed.length > 0 &&
    `Did not pass: ${failed.slice(0, 10).join(', ')}${failed.length > 10 ? `, and ${failed.length - 10} more` : ''}.`
  )
}

export function attestedSummary(attested: Attested & { out: string }): string {
  const { role, tasks, out, fingerprint } = attested
  return sentences(
    `Signed as the ${role} of ${counted(tasks, 'task')}.`,
    failuresOf(attested),
    `Send ${out} to the custodian, and read out your fingerprint: ${fingerprint}`,
  )
}

export function acceptedSummary(result: AttestationAccepted): string {
  const { name, fingerprint, role, tasks, unmatched, accepted, signerConfirmed } = result
  return sentences(
    `Recorded ${name} (${fingerprint}) as the ${role} of ${counted(tasks, 'task')}.`,
    !signerConfirmed && 'Confirm that fingerprint with them.',
    failuresOf(result),
    unmatched > 0 && `Passed over, as changed or unknown: ${counted(unmatched, 'task')}.`,
    `The suite has ${counted(accepted, 'accepted task')}.`,
  )
}

export function attestationLine({
  role,
  name,
  ok,
  agreed,
  compared,
}: Attestation): [role: string, standing: string] {
  const result = compared === null ? (ok ? '' : ', failed') : `, ${agreed} of ${compared} agree`
  return [ROLE_LABELS[role], name + result]
}

export function preparationLine({ inputs, outputs, tasks }: PreparationStep): string {
  return `Reads ${inputs.join(', ')} and makes ${outputs.join(', ')}, for ${tasks.length > 3 ? counted(tasks.length, 'task') : tasks.join(', ')}.`
}

export function draftedSummary({ suite, task, turnGreen, stayGreen }: DraftedTask): string {
  return `Drafted the holdout ${task} in ${suite}: ${counted(turnGreen.length, 'test')} must turn green, and ${showCount(stayGreen.length)} must stay green.`
}

export function minedSummary({ candidates, tasks }: Mined): string {
  return candidates === 0
    ? 'No commit there changes both source and tests.'
    : `Made ${counted(tasks.length, 'task')} from ${counted(candidates, 'commit')} that changed both source and tests.`
}
