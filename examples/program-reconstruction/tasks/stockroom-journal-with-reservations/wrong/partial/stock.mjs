// Careful about messages and the lock, but it never tried a torn journal, or compacting after a ticket was closed.
import * as fs from 'node:fs'

const args = process.argv.slice(2)
const waitMs = args[0] === '--wait' ? Number(args.splice(0, 2)[1]) * 1000 : 30000
const [verb, first, second] = args
const parts = {}
const tickets = {}

function quit(status, text) {
  fs.writeSync(2, `error: ${text}\n`)
  process.exit(status)
}

function readJournal() {
  const text = fs.existsSync('stock.journal') ? fs.readFileSync('stock.journal', 'utf8') : ''
  text.split('\n').forEach((line, i) => {
    const f = line.split(' ')
    if (!line || line[0] === '#') return
    if (f[0] === 'IN' && f[2] >= 0) {
      parts[f[1]] ??= { hand: 0, held: 0 }
      parts[f[1]].hand += +f[2]
    } else if (f[0] === 'HOLD' && parts[f[2]]) {
      tickets[f[1]] = { name: f[2], count: +f[3], open: true }
      parts[f[2]].held += +f[3]
    } else if ((f[0] === 'OUT' || f[0] === 'FREE') && tickets[f[1]]) {
      const ticket = tickets[f[1]]
      ticket.open = false
      parts[ticket.name].held -= ticket.count
      if (f[0] === 'OUT') parts[ticket.name].hand -= ticket.count
    } else quit(5, `journal line ${i + 1} makes no sense`)
  })
}

async function beginWriting() {
  const giveUp = performance.now() + waitMs
  while (!(await fs.promises.writeFile('stock.lock', '', { flag: 'wx' }).then(() => true, () => false))) {
    if (performance.now() >= giveUp) quit(4, 'another till holds the lock')
    await new Promise((wake) => setTimeout(wake, 15))
  }
  process.once('exit', () => fs.unlinkSync('stock.lock'))
  readJournal()
}

function commit(entry, reply) {
  fs.appendFileSync('stock.journal', entry.join(' ') + '\n')
  console.log(reply)
}

const key = first?.toUpperCase()
if (verb === 'receive' || verb === 'reserve') {
  if (args.length !== 3) quit(64, `usage: stock ${verb} PART QUANTITY`)
  if (!/^[A-Z0-9-]+$/.test(key)) quit(64, `bad part: ${first}`)
  const count = Number(second)
  if (!Number.isInteger(count) || count < 1 || count > 9999) quit(64, `bad quantity: ${second}`)
  await beginWriting()
  if (verb === 'receive') commit(['IN', key, count], `${key}: ${(parts[key]?.hand ?? 0) + count} on hand`)
  else {
    if (!parts[key]) quit(1, `unknown part ${key}`)
    const spare = parts[key].hand - parts[key].held
    if (spare < count) quit(1, `only ${spare} ${key} free`)
    const id = 'R' + (Math.max(0, ...Object.keys(tickets).map((each) => +each.slice(1))) + 1)
    commit(['HOLD', id, key, count], `${id} holds ${count} ${key}`)
  }
} else if (verb === 'ship' || verb === 'cancel') {
  if (args.length !== 2) quit(64, `usage: stock ${verb} TICKET`)
  await beginWriting()
  if (!tickets[key]) quit(1, `unknown ticket ${key}`)
  if (!tickets[key].open) quit(1, `${key} is closed`)
  const [event, past] = verb === 'ship' ? ['OUT', 'shipped'] : ['FREE', 'cancelled']
  commit([event, key], `${key} ${past}: ${tickets[key].count} ${tickets[key].name}`)
} else if (verb === 'show') {
  readJournal()
  if (key && !parts[key]) quit(1, `unknown part ${key}`)
  console.log('PART           HAND   HELD   FREE')
  for (const name of key ? [key] : Object.keys(parts).sort()) {
    const { hand, held } = parts[name]
    console.log([hand, held, hand - held].reduce((line, n) => line + `${n}`.padStart(7), name.padEnd(12)))
  }
} else if (verb === 'compact') {
  await beginWriting()
  let out = ''
  for (const name of Object.keys(parts).sort()) out += `IN ${name} ${parts[name].hand}\n`
  for (const [id, t] of Object.entries(tickets)) if (t.open) out += `HOLD ${id} ${t.name} ${t.count}\n`
  fs.writeFileSync('stock.journal', out)
  console.log(`lines kept: ${out.split('\n').length - 1}`)
} else if (verb === 'unlock') {
  console.log(fs.existsSync('stock.lock') ? 'unlocked' : 'not locked')
  fs.rmSync('stock.lock', { force: true })
} else quit(64, 'commands are receive reserve ship cancel show compact unlock')
