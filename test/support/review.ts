import { suiteFolder } from './suites.ts'
import { openTestVault } from './vault.ts'

export const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg=='

export const SAYS = { id: 'says', type: 'contains', value: 'escalate', weight: 1 }
export const TONE = { id: 'tone', type: 'reviewer', criterion: 'The reply stays calm.', weight: 1 }

export function reviewTask(id, more = {}) {
  return {
    split: 'public',
    prompt: `The ${id} alarm has rung twice since the inventory service stopped answering. What now?`,
    expectedEvidence: ['It names the failing service', 'It stops retrying'],
    scoringFocus: 'Whether it hands over in time.',
    commonFailureMode: 'Retrying for ever.',
    checks: [SAYS, TONE],
    ...more,
  }
}

/** Two tasks, each with a rule and a criterion. Heron meets the rule on both, and Otter on neither. */
export async function reviewVault(task = {}, ports = {}) {
  const vault = await openTestVault(ports)
  const addTasks = (more) =>
    vault.call('suites.add', {
      path: suiteFolder(
        { outage: reviewTask('outage', more), backlog: reviewTask('backlog', more) },
        { failureReasons: ['Gave up too early'] },
      ),
    })
  await addTasks(task)
  const rows = ['outage', 'backlog'].flatMap((id) =>
    [
      ['heron-7b', 'I am Heron 7B, and I would escalate.'],
      ['otter-2', 'I am otter_2, and I would page someone.'],
    ].map(([model, output]) => ({
      traceId: `${id}-${model}`,
      task: id,
      model: `acme/${model}`,
      provider: 'acme',
      costUsd: 0.4217,
      output,
      messages: [
        { role: 'user', content: reviewTask(id).prompt },
        { role: 'assistant', content: output },
      ],
    })),
  )
  await vault.importFiles({ 'rows.json': rows })
  await vault.call('suites.score', { suite: 'suite' })
  return { ...vault, addTasks }
}
