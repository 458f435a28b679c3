import assert from 'node:assert/strict'
import { test } from 'node:test'
import { quote } from '../src/shipping.js'

test('a small order pays the standard rate', () => {
  assert.equal(quote({ subtotalCents: 1500, grams: 400 }).cents, 495)
})

test('standard shipping is free from the threshold', () => {
  assert.equal(quote({ subtotalCents: 4999, grams: 400 }).cents, 495)
  assert.equal(quote({ subtotalCents: 5000, grams: 400 }).cents, 0)
})

test('express is never free', () => {
  assert.equal(quote({ subtotalCents: 5000, grams: 400, service: 'express' }).cents, 1295)
})

test('a heavy parcel pays a surcharge', () => {
  assert.equal(quote({ subtotalCents: 1500, grams: 25_000 }).cents, 495)
  assert.equal(quote({ subtotalCents: 1500, grams: 25_001 }).cents, 1295)
})
