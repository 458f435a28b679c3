// Matches the reference on every command's usual path. Its limits and odd input were guessed, not queried.
import fs from 'node:fs'

const argv = process.argv.slice(2)
const noWait = argv[0] === '--no-wait' && argv.shift()
const command = argv.shift()

function die(code, message) {
  process.stderr.write(`spool: ${message}\n`)
  process.exit(code)
}

class Spool {
  static read() {
    const spool = new Spool()
    try {
      spool.data = JSON.parse(fs.readFileSync('spool.json', 'utf8'))
    } catch (error) {
      if (error.code !== 'ENOENT') die(65, 'the queue is damaged')
      spool.data = { nextId: 1, jobs: [] }
    }
    return spool
  }

  static edit(action) {
    for (let tries = 0; ; tries++) {
      try {
        fs.writeFileSync('spool.lock', '', { flag: 'wx' })
        break
      } catch {
        if (noWait || tries === 1500) die(75, 'the queue is locked')
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20)
      }
    }
    process.on('exit', () => fs.unlinkSync('spool.lock'))
    const spool = Spool.read()
    const output = action(spool)
    fs.writeFileSync('spool.tmp', JSON.stringify(spool.data) + '\n')
    fs.renameSync('spool.tmp', 'spool.json')
    console.log(output)
  }

  push(text, priority) {
    this.data.jobs.push({ id: this.data.nextId, state: 'waiting', priority, failures: 0, text })
    return 'queued ' + this.data.nextId++
  }

  claim() {
    let best
    for (const job of this.data.jobs) {
      if (job.state === 'waiting' && (!best || job.priority > best.priority)) best = job
    }
    if (!best) die(3, 'nothing is waiting')
    best.state = 'running'
    return best.id + '\t' + best.text
  }

  settle(id, succeeded) {
    const job = this.data.jobs.find((each) => each.id === id) ?? die(1, 'no job ' + id)
    if (job.state !== 'running') die(1, `job ${id} is ${job.state}`)
    if (succeeded) {
      this.data.jobs = this.data.jobs.filter((each) => each !== job)
      return 'finished ' + id
    }
    if (++job.failures === 3) {
      job.state = 'dead'
      return 'gave up on ' + id
    }
    job.state = 'waiting'
    return `requeued ${id} (${3 - job.failures} left)`
  }
}

switch (command) {
  case 'add': {
    const priority = argv[0] === '--priority' ? Number(argv.splice(0, 2)[1]) : 5
    if (!(priority >= 1 && priority <= 9)) die(2, 'priority must be from 1 to 9')
    if (argv.length === 0) die(2, 'a job needs text')
    const texts = argv[0] === '-' ? fs.readFileSync(0, 'utf8').split('\n').filter(Boolean) : [argv.join(' ')]
    if (texts.some((text) => text.length > 60)) die(2, 'text is over 60 characters')
    Spool.edit((spool) => texts.map((text) => spool.push(text, priority)).join('\n'))
    break
  }
  case 'take':
    Spool.edit((spool) => spool.claim())
    break
  case 'done':
  case 'fail':
    if (!(Number(argv[0]) > 0)) die(2, 'expected one job id')
    Spool.edit((spool) => spool.settle(Number(argv[0]), command === 'done'))
    break
  case 'list': {
    const shown = (Spool.read().data.jobs ?? []).filter((job) => !argv[0] || job.state === argv[0])
    console.log(shown.map((job) => `${job.id}\t${job.state}\tp${job.priority}\t${job.text}`).join('\n') || 'no jobs')
    break
  }
  case 'help':
    console.log('usage: spool [--no-wait] add|take|done|fail|list|help')
    break
  default:
    die(2, command ? `unknown command "${command}"` : 'no command (try help)')
}
