import { runExport } from './export.js'

const MAX_ATTEMPTS = 3

/** Runs exports one at a time, in the order in which they were added. */
export function createQueue({ source, storage }) {
  const jobs = new Map()
  let tail = Promise.resolve()

  async function work(job) {
    const { signal } = job.controller
    if (signal.aborted) return
    job.state = 'running'
    for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
      try {
        await runExport(job.table, { source, storage, signal, onCommit: () => (job.committing = true) })
        job.state = 'done'
        return
      } catch (error) {
        // Ask our own signal: the source's timeouts are AbortErrors too, and they deserve a retry.
        if (signal.aborted) return
        job.committing = false
        job.error = error.message
      }
    }
    job.state = 'failed'
  }

  return {
    add(table) {
      const job = { id: jobs.size + 1, table, state: 'queued', committing: false, controller: new AbortController() }
      jobs.set(job.id, job)
      tail = tail.then(() => work(job))
      return job.id
    },
    cancel(id) {
      const job = jobs.get(id)
      if (!job || job.committing || !['queued', 'running'].includes(job.state)) return false
      job.state = 'cancelled'
      job.controller.abort()
      return true
    },
    state: (id) => jobs.get(id)?.state,
    /** Resolves when every job added so far has ended. */
    idle: () => tail,
  }
}
