import { closeSync, existsSync, openSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'

const QUEUE = 'spool.json'
const LOCK = 'spool.lock'
const STATES = ['waiting', 'running', 'dead']
const MAX_FAILURES = 3
const MAX_TEXT = 60
const EXIT = { job: 1, usage: 2, empty: 3, damaged: 65, locked: 75 }

class Failure extends Error {
  constructor(kind, message) {
    super(message)
    this.exitCode = EXIT[kind]
  }
}

function load() {
  if (!existsSync(QUEUE)) return { nextId: 1, jobs: [] }
  const text = readFileSync(QUEUE, 'utf8')
  try {
    const queue = JSON.parse(text)
    if (Number.isInteger(queue.nextId) && queue.jobs.every((job) => STATES.includes(job.state))) return queue
  } catch {
    // Bad JSON and a wrong shape are reported alike.
  }
  throw new Failure('damaged', 'the queue is damaged')
}

function save(queue) {
  // Readers take no lock, so the file is replaced in one step.
  writeFileSync(`${QUEUE}.new`, `${JSON.stringify(queue)}\n`)
  renameSync(`${QUEUE}.new`, QUEUE)
}

async function lock(patient) {
  const deadline = Date.now() + (patient ? 30_000 : 0)
  for (;;) {
    try {
      return closeSync(openSync(LOCK, 'wx'))
    } catch (error) {
      if (error.code !== 'EEXIST') throw error
      if (Date.now() >= deadline) throw new Failure('locked', 'the queue is locked')
      await sleep(10)
    }
  }
}

function parseText(raw) {
  const text = raw.trim().replace(/\s+/g, ' ')
  if (text === '') throw new Failure('usage', 'a job needs text')
  if ([...text].length > MAX_TEXT) throw new Failure('usage', `text is over ${MAX_TEXT} characters`)
  return text
}

function parseId(args) {
  if (args.length !== 1 || !/^[1-9]\d*$/.test(args[0])) throw new Failure('usage', 'expected one job id')
  return Number(args[0])
}

function runningJob(queue, id) {
  const job = queue.jobs.find((candidate) => candidate.id === id)
  if (!job) throw new Failure('job', `no job ${id}`)
  if (job.state !== 'running') throw new Failure('job', `job ${id} is ${job.state}`)
  return job
}

// Each of these checks its arguments before any lock is taken, and returns the change to make.
const changes = {
  add(args) {
    let priority = 5
    if (args[0] === '--priority') {
      if (!/^[1-9]$/.test(args[1] ?? '')) throw new Failure('usage', 'priority must be from 1 to 9')
      priority = Number(args[1])
      args = args.slice(2)
    }
    const raw = args.join(' ')
    const lines = raw === '-' ? readFileSync(0, 'utf8').split('\n').filter((line) => line.trim()) : [raw]
    const texts = lines.map(parseText)
    return (queue) =>
      texts.map((text) => {
        const id = queue.nextId++
        queue.jobs.push({ id, state: 'waiting', priority, failures: 0, text })
        return `queued ${id}`
      })
  },
  take(args) {
    if (args.length > 0) throw new Failure('usage', 'take has no arguments')
    return (queue) => {
      const waiting = queue.jobs.filter((job) => job.state === 'waiting')
      const [next] = waiting.sort((a, b) => b.priority - a.priority || a.id - b.id)
      if (!next) throw new Failure('empty', 'nothing is waiting')
      next.state = 'running'
      return [`${next.id}\t${next.text}`]
    }
  },
  done(args) {
    const id = parseId(args)
    return (queue) => {
      queue.jobs.splice(queue.jobs.indexOf(runningJob(queue, id)), 1)
      return [`finished ${id}`]
    }
  },
  fail(args) {
    const id = parseId(args)
    return (queue) => {
      const job = runningJob(queue, id)
      job.failures += 1
      job.state = job.failures < MAX_FAILURES ? 'waiting' : 'dead'
      return [job.state === 'dead' ? `gave up on ${id}` : `requeued ${id} (${MAX_FAILURES - job.failures} left)`]
    }
  },
}

function list([state, ...rest]) {
  if (rest.length > 0 || (state !== undefined && !STATES.includes(state))) {
    throw new Failure('usage', `state must be one of ${STATES.join(', ')}`)
  }
  const jobs = load().jobs.filter((job) => state === undefined || job.state === state)
  if (jobs.length === 0) return ['no jobs']
  return jobs.map((job) => [job.id, job.state, `p${job.priority}`, job.text].join('\t'))
}

async function run(argv) {
  const patient = argv[0] !== '--no-wait'
  const [name, ...args] = patient ? argv : argv.slice(1)
  if (name === undefined) throw new Failure('usage', 'no command (try help)')
  if (name === 'help') return [`usage: spool [--no-wait] ${[...Object.keys(changes), 'list', 'help'].join('|')}`]
  if (name === 'list') return list(args)
  if (!Object.hasOwn(changes, name)) throw new Failure('usage', `unknown command "${name}"`)

  const change = changes[name](args)
  await lock(patient)
  try {
    const queue = load()
    const lines = change(queue)
    save(queue)
    return lines
  } finally {
    rmSync(LOCK)
  }
}

try {
  for (const line of await run(process.argv.slice(2))) console.log(line)
} catch (error) {
  // A stack trace would give away where the reference lies.
  console.error(`spool: ${error instanceof Failure ? error.message : 'cannot use the queue'}`)
  process.exitCode = error.exitCode ?? 74
}
