import assert from 'node:assert/strict'
import { test } from 'node:test'
import { setImmediate as tick } from 'node:timers/promises'
import { createQueue } from '../../src/queue.js'

/** Two-page tables. Each adapter call is logged, and `hooks[call]` runs while the call is under way. */
function rig(hooks = {}) {
  const calls = []
  async function step(call, signal) {
    calls.push(call)
    await tick()
    await hooks[call]?.(signal)
  }
  const source = {
    async fetchPage(table, { after, signal }) {
      await step(`fetch ${table}${after ?? 1}`, signal)
      return { rows: [{}], next: after ? null : 2 }
    },
  }
  const storage = {
    async create([table]) {
      await step(`create ${table}`)
      return {
        append: () => step(`append ${table}`),
        commit: () => step(`commit ${table}`),
        discard: () => step(`discard ${table}`).then(() => calls.push(`closed ${table}`)),
      }
    },
  }
  const jobs = createQueue({ source, storage })
  return { jobs, calls, count: (call) => calls.filter((made) => made === call).length }
}

test('a job cancelled in the queue touches nothing', async () => {
  const { jobs, calls } = rig()
  const [first, second] = [jobs.add('a'), jobs.add('b')]
  assert.deepEqual([jobs.cancel(second), jobs.cancel(second), jobs.cancel(99)], [true, false, false])
  await jobs.idle()
  assert.deepEqual([jobs.cancel(first), jobs.state(first), jobs.state(second)], [false, 'done', 'cancelled'])
  assert.ok(!calls.includes('create b'))
})

test('an aborted request is cleaned up before the next job', async () => {
  let aborted
  const { jobs, calls, count } = rig({
    'fetch a1'(signal) {
      jobs.cancel(id)
      aborted = signal.aborted
      throw new DOMException('Aborted', 'AbortError')
    },
  })
  const [id, next] = [jobs.add('a'), jobs.add('b')]
  await jobs.idle()
  assert.deepEqual([aborted, jobs.state(id), jobs.state(next)], [true, 'cancelled', 'done'])
  assert.deepEqual([count('create a'), count('closed a')], [1, 1])
  assert.ok(calls.indexOf('closed a') < calls.indexOf('create b'))
})

test('paging stops even when the source ignores the signal', async () => {
  const { jobs, count } = rig({ 'fetch a1': () => jobs.cancel(id) })
  const id = jobs.add('a')
  await jobs.idle()
  assert.deepEqual([jobs.state(id), count('fetch a2'), count('discard a')], ['cancelled', 0, 1])
})

test('a cancel during the final write prevents the commit', async () => {
  const { jobs, count } = rig({ 'append a': () => count('append a') === 2 && jobs.cancel(id) })
  const id = jobs.add('a')
  await jobs.idle()
  assert.deepEqual([jobs.state(id), count('commit a'), count('discard a')], ['cancelled', 0, 1])
})

test('a cancel during the commit comes too late', async () => {
  let answer
  const { jobs, count } = rig({ 'commit a': () => (answer = jobs.cancel(id)) })
  const id = jobs.add('a')
  await jobs.idle()
  assert.deepEqual([answer, jobs.state(id), count('discard a')], [false, 'done', 0])
})

test('a timeout at the source is retried', async () => {
  const { jobs, count } = rig({
    'fetch a2'() {
      if (count('fetch a2') < 3) throw new DOMException('Time limit', 'AbortError')
    },
  })
  const id = jobs.add('a')
  await jobs.idle()
  assert.deepEqual([jobs.state(id), count('discard a'), count('commit a')], ['done', 2, 1])
})

test('two jobs never overlap', async () => {
  const { jobs, calls } = rig()
  for (const table of ['a', 'b']) jobs.add(table)
  await jobs.idle()
  assert.equal(calls[calls.indexOf('commit a') + 1], 'create b')
})
