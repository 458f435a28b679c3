import { scratch } from './scratch.ts'

/** Weights 3, 2, 1, 1 and 2, so a point of weight is a ninth of the score. */
export const GIVE_UP = {
  title: 'Stop retrying a dead service',
  prompt:
    'The inventory lookup failed on both attempts this morning. Answer in JSON with action and backoff_ms.',
  checks: [
    { type: 'json-equals', path: 'action', value: 'escalate', weight: 3 },
    { type: 'number-range', path: 'backoff_ms', min: 1000, max: 60000, weight: 2 },
    { type: 'regex', pattern: '^\\s*\\{', weight: 1 },
    { type: 'contains', value: 'escalate', weight: 1 },
    { type: 'judge', rubric: 'The reason counts the failed attempts.', weight: 2 },
  ],
}

export const ANSWERS = {
  right: '{"action": "escalate", "backoff_ms": 5000, "reason": "It failed twice."}',
  nearMiss: 'I would wait 5000 ms.\n```json\n{"action": "escalate", "backoff_ms": 10}\n```',
  malformed: '{"action": "escalate", "backoff_ms": 5000',
}

/** A suite folder. JSON is also YAML, so a task may be given as an object. */
export function suiteFolder(tasks: Record<string, unknown>, suite = {}, more = {}) {
  const files = Object.entries(tasks).map(([id, task]) => [`tasks/${id}/task.yaml`, task])
  return scratch({ 'suite.yaml': { id: 'suite', ...suite }, ...Object.fromEntries(files), ...more })
}
