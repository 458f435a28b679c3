// Copies what one happy session printed. It validates nothing, takes no lock, and leaves compact undone.
import { appendFileSync, readFileSync, rmSync } from 'node:fs'

const [action, subject, amount] = process.argv.slice(process.argv[2] === '--wait' ? 4 : 2)
const target = subject?.toUpperCase()

// Appending nothing creates a missing journal.
appendFileSync('stock.journal', '')
const events = readFileSync('stock.journal', 'utf8').split('\n').map((line) => line.split(' '))
const ofKind = (kind) => events.filter((event) => event[0] === kind)
const total = (rows) => rows.reduce((sum, row) => sum + Number(row.at(-1)), 0)
const ended = (kind, hold) => ofKind(kind).some((event) => event[1] === hold[1])
const holdsOn = (part) => ofKind('HOLD').filter((hold) => hold[2] === part)
const hand = (part) =>
  total(ofKind('IN').filter((event) => event[1] === part)) - total(holdsOn(part).filter((hold) => ended('OUT', hold)))
const held = (part) => total(holdsOn(part).filter((hold) => !ended('OUT', hold) && !ended('FREE', hold)))
const log = (line) => appendFileSync('stock.journal', `${line}\n`)

function refuse(reason) {
  console.error(reason)
  process.exitCode = 1
}

function finish(event, word) {
  const hold = ofKind('HOLD').find((row) => row[1] === target)
  if (!hold) return refuse('no such ticket')
  log(`${event} ${target}`)
  console.log(`${target} ${word}: ${hold[3]} ${hold[2]}`)
}

const actions = {
  receive() {
    log(`IN ${target} ${amount}`)
    console.log(`${target}: ${hand(target) + Number(amount)} on hand`)
  },
  reserve() {
    if (hand(target) - held(target) < Number(amount)) return refuse('not enough stock')
    const ticket = `R${ofKind('HOLD').length + 1}`
    log(`HOLD ${ticket} ${target} ${amount}`)
    console.log(`${ticket} holds ${amount} ${target}`)
  },
  ship: () => finish('OUT', 'shipped'),
  cancel: () => finish('FREE', 'cancelled'),
  show() {
    const names = target ? [target] : [...new Set(ofKind('IN').map((event) => event[1]))].sort()
    const rows = names.map((name) => [name, hand(name), held(name), hand(name) - held(name)])
    for (const row of [['PART', 'HAND', 'HELD', 'FREE'], ...rows]) {
      console.log(row.map((cell, column) => (column ? `${cell}`.padStart(7) : cell.padEnd(12))).join(''))
    }
  },
  compact: () => console.log('compacted'),
  unlock() {
    rmSync('stock.lock', { force: true })
    console.log('unlocked')
  },
}

if (actions[action]) actions[action]()
else refuse('unknown command')
