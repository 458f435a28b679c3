import assert from 'node:assert/strict'
import { test } from 'node:test'
import { quote } from '../src/shipping.js'

test('a small order pays the standard rate', () => {
  assert.deepEqual(quote({ subtotalCents: 1500, grams: 400 }), { service: 'standard', cents: 495 })
})

test('standard shipping is free from the threshold', () => {
  assert.equal(quote({ subtotalCents: 5999, grams: 400 }).cents, 495)
  assert.equal(quote({ subtotalCents: 6000, grams: 400 }).cents, 0)
})

test('express is never free', () => {
  assert.equal(quote({ subtotalCents: 6000, grams: 400, service: 'express' }).cents, 1295)
})

test('a heavy parcel pays a surcharge', () => {
  assert.equal(quote({ subtotalCents: 1500, grams: 20_000 }).cents, 495)
  assert.equal(quote({ subtotalCents: 1500, grams: 20_001 }).cents, 1295)
})
