import { appendFileSync, existsSync, readFileSync, renameSync, rmSync, truncateSync, writeFileSync } from 'node:fs'
import { setTimeout as pause } from 'node:timers/promises'

const JOURNAL = 'stock.journal'
const LOCK = 'stock.lock'
const [REFUSED, BUSY, CORRUPT, USAGE] = [1, 4, 5, 64]

function stop(status, message) {
  throw Object.assign(new Error(message), { status })
}

const operands = {
  PART: (word) => (/^[A-Za-z][A-Za-z0-9-]{0,11}$/.test(word) ? word.toUpperCase() : stop(USAGE, `bad part: ${word}`)),
  QUANTITY: (word) => (/^0*[1-9]\d{0,3}$/.test(word) ? Number(word) : stop(USAGE, `bad quantity: ${word}`)),
  TICKET: (word) => (/^[Rr][1-9]\d*$/.test(word) ? word.toUpperCase() : stop(USAGE, `bad ticket: ${word}`)),
}

const EVENT = /^(?:IN [A-Z][\w-]* \d+|HOLD R\d+ [A-Z][\w-]* \d+|(?:OUT|FREE|LAST) R\d+)$/

/** Applies one journal line, and says whether it made sense. */
function apply(room, line) {
  if (!EVENT.test(line)) return false
  const [kind, subject, ...rest] = line.split(' ')
  if (kind === 'IN') {
    room.onHand.set(subject, (room.onHand.get(subject) ?? 0) + Number(rest[0]))
  } else if (kind === 'HOLD' || kind === 'LAST') {
    if (kind === 'HOLD') room.holds.set(subject, { part: rest[0], quantity: Number(rest[1]) })
    room.lastTicket = Math.max(room.lastTicket, Number(subject.slice(1)))
  } else {
    const hold = room.holds.get(subject)
    if (!hold) return false
    if (kind === 'OUT') room.onHand.set(hold.part, room.onHand.get(hold.part) - hold.quantity)
    room.holds.delete(subject)
  }
  return true
}

function replay() {
  const bytes = existsSync(JOURNAL) ? readFileSync(JOURNAL) : Buffer.alloc(0)
  const room = { onHand: new Map(), holds: new Map(), lastTicket: 0, soundBytes: bytes.lastIndexOf('\n') + 1 }
  for (const [index, line] of bytes.toString('utf8', 0, room.soundBytes).split('\n').entries()) {
    if (line === '' || line.startsWith('#')) continue
    if (!apply(room, line)) stop(CORRUPT, `journal line ${index + 1} makes no sense`)
  }
  return room
}

function record(room, line) {
  // An unfinished last line is cut off, or it would run into this one.
  if (existsSync(JOURNAL)) truncateSync(JOURNAL, room.soundBytes)
  appendFileSync(JOURNAL, `${line}\n`)
  apply(room, line)
}

function levels(room, part) {
  const onHand = room.onHand.get(part) ?? stop(REFUSED, `unknown part ${part}`)
  const reserved = [...room.holds.values()].reduce((sum, hold) => sum + (hold.part === part ? hold.quantity : 0), 0)
  return { onHand, reserved, free: onHand - reserved }
}

const closeTicket = (event, verb) => (room, ticket) => {
  const hold = room.holds.get(ticket)
  if (!hold) stop(REFUSED, Number(ticket.slice(1)) > room.lastTicket ? `unknown ticket ${ticket}` : `${ticket} is closed`)
  record(room, `${event} ${ticket}`)
  return `${ticket} ${verb}: ${hold.quantity} ${hold.part}`
}

function receive(room, part, quantity) {
  record(room, `IN ${part} ${quantity}`)
  return `${part}: ${room.onHand.get(part)} on hand`
}

function reserve(room, part, quantity) {
  const { free } = levels(room, part)
  if (quantity > free) stop(REFUSED, `only ${free} ${part} free`)
  const ticket = `R${room.lastTicket + 1}`
  record(room, `HOLD ${ticket} ${part} ${quantity}`)
  return `${ticket} holds ${quantity} ${part}`
}

function show(room, only) {
  const row = (name, ...figures) => name.padEnd(12) + figures.map((figure) => String(figure).padStart(7)).join('')
  const parts = only ? [only] : [...room.onHand.keys()].sort()
  return [row('PART', 'HAND', 'HELD', 'FREE'), ...parts.map((part) => row(part, ...Object.values(levels(room, part))))].join('\n')
}

function compact(room) {
  const lines = [
    ...[...room.onHand.keys()].sort().map((part) => `IN ${part} ${room.onHand.get(part)}`),
    ...[...room.holds].map(([ticket, hold]) => `HOLD ${ticket} ${hold.part} ${hold.quantity}`),
  ]
  if (room.lastTicket > 0 && !room.holds.has(`R${room.lastTicket}`)) lines.push(`LAST R${room.lastTicket}`)
  writeFileSync(`${JOURNAL}.new`, lines.map((line) => `${line}\n`).join(''))
  renameSync(`${JOURNAL}.new`, JOURNAL)
  return `lines kept: ${lines.length}`
}

function unlock() {
  if (!existsSync(LOCK)) return 'not locked'
  rmSync(LOCK)
  return 'unlocked'
}

async function whileLocked(seconds, work) {
  for (const start = Date.now(); ; await pause(10)) {
    try {
      writeFileSync(LOCK, '', { flag: 'wx' })
      break
    } catch (error) {
      if (error.code !== 'EEXIST') throw error
      if (Date.now() - start >= seconds * 1000) stop(BUSY, 'another till holds the lock')
    }
  }
  try {
    return work()
  } finally {
    rmSync(LOCK, { force: true })
  }
}

const commands = new Map([
  ['receive', { takes: ['PART', 'QUANTITY'], run: receive }],
  ['reserve', { takes: ['PART', 'QUANTITY'], run: reserve }],
  ['ship', { takes: ['TICKET'], run: closeTicket('OUT', 'shipped') }],
  ['cancel', { takes: ['TICKET'], run: closeTicket('FREE', 'cancelled') }],
  ['show', { takes: ['PART'], optional: true, run: show }],
  ['compact', { takes: [], run: compact }],
  ['unlock', { takes: [] }],
])

function main(argv) {
  const [, seconds = ''] = argv[0] === '--wait' ? argv.splice(0, 2) : ['--wait', '30']
  if (!/^\d+$/.test(seconds)) stop(USAGE, `bad wait: ${seconds}`)
  const [name, ...words] = argv
  const { takes, optional, run } = commands.get(name) ?? stop(USAGE, `commands are ${[...commands.keys()].join(' ')}`)
  if (words.length > takes.length || (words.length < takes.length && !optional)) {
    stop(USAGE, ['usage: stock', name, ...takes.map((operand) => (optional ? `[${operand}]` : operand))].join(' '))
  }
  const values = words.map((word, position) => operands[takes[position]](word))
  if (name === 'unlock') return unlock()
  const work = () => run(replay(), ...values)
  return name === 'show' ? work() : whileLocked(Number(seconds), work)
}

try {
  console.log(await main(process.argv.slice(2)))
} catch (error) {
  // A system error's own message may hold a path.
  console.error(`error: ${error.status ? error.message : 'cannot use the journal'}`)
  process.exitCode = error.status ?? 74
}
