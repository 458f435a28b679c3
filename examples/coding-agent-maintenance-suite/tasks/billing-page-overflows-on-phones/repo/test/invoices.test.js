import assert from 'node:assert/strict'
import { test } from 'node:test'
import { invoices, money, totals } from '../src/invoices.js'

test('open and overdue invoices are owed', () => {
  assert.deepEqual(totals(invoices), { paid: 117600, open: 68600, overdue: 68600, owed: 137200 })
})

test('amounts show cents and thousands', () => {
  assert.equal(money(137205), '$1,372.05')
})
