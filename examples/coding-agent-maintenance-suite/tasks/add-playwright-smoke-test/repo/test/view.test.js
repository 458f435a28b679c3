import assert from 'node:assert/strict'
import { test } from 'node:test'
import { formatCents } from '../src/money.js'
import { menuHtml, orderHtml } from '../src/view.js'

test('the menu names its items', () => {
  assert.match(menuHtml(), /<h2>Flat white<\/h2>/)
})

test('an order lists quantities', () => {
  assert.equal(orderHtml(new Map([['chai', 2]])), '<li>2 × Masala chai</li>')
})

test('cents are shown as dollars', () => {
  assert.equal(formatCents(450), '$4.50')
})
