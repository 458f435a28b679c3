export const TASK_COUNT = 2000
export const CONCURRENCY = 16
export const MODEL = 'instant'

/** Each task has three checks. The server echoes the prompt, so the prompt decides which of them are met. */
export type Task = { id: string; prompt: string; contains: string; pattern: string; lacks: string }
export type Totals = { passed: number; failed: number; errors: number }

// Of every 20 tasks, one fails each check. A tool that skipped any check would report too many passes.
export const EXPECTED: Totals = { passed: (TASK_COUNT * 17) / 20, failed: (TASK_COUNT * 3) / 20, errors: 0 }

export function tasks(): Task[] {
  return Array.from({ length: TASK_COUNT }, (_, index) => {
    const ticket = `T${String(index).padStart(4, '0')}`
    const action = index % 20 === 0 ? 'ignore' : 'escalate'
    const wait = index % 20 === 1 ? 'a while' : `${1000 + index} ms`
    const ending = index % 20 === 2 ? 'say sorry' : 'report back'
    return {
      id: `task-${index}`,
      prompt: `The tool answered 503 twice. Repeat this plan: ${action} ${ticket}, wait ${wait}, then ${ending}.`,
      contains: `escalate ${ticket}`,
      pattern: 'wait \\d+ ms',
      lacks: 'sorry',
    }
  })
}
