import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { createLineReader } from '../../src/lines.js'
import { runDelivered } from './run-delivered.js'

const DELIVERED = 'test/damaged-lines.test.js'
const faulty = { 'src/lines.js': () => readFileSync(new URL('faulty-lines.js', import.meta.url), 'utf8') }
let fixedRun
const onFixedCode = () => (fixedRun ??= runDelivered(DELIVERED))

function open() {
  const seen = []
  return { seen, reader: createLineReader((line) => seen.push(line)) }
}

function byteByByte(text) {
  const { seen, reader } = open()
  for (const byte of Buffer.from(text)) reader.push(Buffer.of(byte))
  reader.end()
  return seen
}

test('characters of two to four bytes survive any cut', () => {
  assert.deepEqual(byteByByte('é 東京\n🚀'), ['é 東京', '🚀'])
})

test('a CRLF cut in half is one line ending', () => {
  assert.deepEqual(byteByByte('a|ERROR\r\n\r\nb|INFO\r\n'), ['a|ERROR', '', 'b|INFO'])
})

test('two logs keep their half characters apart', () => {
  const [left, right] = [open(), open()]
  left.reader.push(Buffer.of(0xc3))
  right.reader.push(Buffer.from('ok\n'))
  left.reader.push(Buffer.of(0xbc, 0x0a))
  assert.deepEqual([left.seen, right.seen], [['ü'], ['ok']])
})

test('a finished line does not wait for the stream to close', () => {
  const { seen, reader } = open()
  reader.push(Buffer.from('one\ntw'))
  assert.deepEqual(seen, ['one'])
})

test('a lone CR stays in its line', () => {
  assert.deepEqual(byteByByte('10%\r90%\n'), ['10%\r90%'])
})

test('the delivered test passes on the patched code', () => {
  assert.ok(onFixedCode().green)
})

test('the delivered test fails on the faulty code', () => {
  assert.ok(onFixedCode().green)
  assert.ok(runDelivered(DELIVERED, { changes: faulty }).failed > 0)
})
