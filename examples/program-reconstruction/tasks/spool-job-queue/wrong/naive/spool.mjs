// Written from SPEC.md and one query of each command. No failure was ever queried.
import fs from 'node:fs'

const words = process.argv.slice(2).filter((word) => word !== '--no-wait')
const writes = ['add', 'take', 'done', 'fail'].includes(words[0])
let held = false

function acquire() {
  try {
    fs.closeSync(fs.openSync('spool.lock', 'wx'))
    return true
  } catch {
    return false
  }
}

try {
  while (writes && !(held = acquire())) {
    if (process.argv.includes('--no-wait')) throw new Error('locked')
    await new Promise((resolve) => setTimeout(resolve, 25))
  }
  const db = fs.existsSync('spool.json') ? JSON.parse(fs.readFileSync('spool.json', 'utf8')) : { nextId: 1, jobs: [] }
  const index = db.jobs.findIndex((job) => String(job.id) === words[1])

  if (words[0] === 'add') {
    const urgent = words[1] === '--priority'
    const given = words.slice(urgent ? 3 : 1).join(' ')
    for (const text of given === '-' ? fs.readFileSync(0, 'utf8').trim().split('\n') : [given]) {
      db.jobs.push({ id: db.nextId, state: 'waiting', priority: urgent ? Number(words[2]) : 5, failures: 0, text })
      console.log('queued', String(db.nextId++))
    }
  } else if (words[0] === 'take') {
    const open = db.jobs.filter((job) => job.state === 'waiting')
    if (!open.length) throw new Error('queue is empty')
    const top = open.reduce((a, b) => (b.priority > a.priority ? b : a))
    top.state = 'running'
    console.log(`${top.id}\t${top.text}`)
  } else if (writes && index < 0) {
    throw new Error('job not found')
  } else if (words[0] === 'done') {
    db.jobs.splice(index, 1)
    console.log('finished', words[1])
  } else if (words[0] === 'fail') {
    db.jobs[index].state = 'waiting'
    console.log(`requeued ${words[1]} (${3 - ++db.jobs[index].failures} left)`)
  } else if (words[0] === 'list') {
    for (const { id, state, priority, text } of db.jobs) {
      if (!words[1] || words[1] === state) console.log(`${id}\t${state}\tp${priority}\t${text}`)
    }
  } else {
    console.log('usage: spool [--no-wait] add|take|done|fail|list|help')
  }
  if (writes) fs.writeFileSync('spool.json', JSON.stringify(db) + '\n')
} catch (error) {
  console.error('spool:', error.message)
  process.exitCode = 1
} finally {
  if (held) fs.unlinkSync('spool.lock')
}
