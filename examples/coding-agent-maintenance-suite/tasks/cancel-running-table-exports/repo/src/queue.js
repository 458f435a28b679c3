import { runExport } from './export.js'

const MAX_ATTEMPTS = 3

/** Runs exports one at a time, in the order in which they were added. */
export function createQueue({ source, storage }) {
  const jobs = new Map()
  let tail = Promise.resolve()

  async function work(job) {
    job.state = 'running'
    for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
      try {
        await runExport(job.table, { source, storage })
        job.state = 'done'
        return
      } catch (error) {
        job.error = error.message
      }
    }
    job.state = 'failed'
  }

  return {
    add(table) {
      const job = { id: jobs.size + 1, table, state: 'queued' }
      jobs.set(job.id, job)
      tail = tail.then(() => work(job))
      return job.id
    },
    state: (id) => jobs.get(id)?.state,
    /** Resolves when every job added so far has ended. */
    idle: () => tail,
  }
}
