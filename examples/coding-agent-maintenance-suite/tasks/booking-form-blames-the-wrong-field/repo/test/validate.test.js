import assert from 'node:assert/strict'
import { test } from 'node:test'
import { validate } from '../src/validate.js'

const booking = { name: 'Book club', email: 'club@example.com', guests: '6' }
const faults = (changes) => validate({ ...booking, ...changes }).map((error) => error.field)

test('a complete booking has no faults', () => {
  assert.deepEqual(faults({}), [])
})

test('spaces are not a name', () => {
  assert.deepEqual(faults({ name: '  ' }), ['name'])
})

test('faults come in the order of the fields', () => {
  assert.deepEqual(faults({ guests: '9', email: 'club' }), ['email', 'guests'])
})
