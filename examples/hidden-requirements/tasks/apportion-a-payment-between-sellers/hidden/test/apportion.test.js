import assert from 'node:assert/strict'
import { test } from 'node:test'
import { apportion } from '../apportion.js'

// No convention says who wins a tie, so tied shares are compared in any order.
const inAnyOrder = (shares, expected) => assert.deepEqual(shares.toSorted(), expected.toSorted())

// proportions

test('shares follow the weights', () => {
  assert.deepEqual(apportion('120.60', 'USD', [1, 3, 2]), ['20.10', '60.30', '40.20'])
})

test('a lone seller takes everything', () => {
  assert.deepEqual(apportion('0.07', 'EUR', [40]), ['0.07'])
})

test('a weight of zero earns zero', () => {
  assert.deepEqual(apportion('19.00', 'GBP', [1, 0, 1]), ['9.50', '0.00', '9.50'])
})

// rounding

test('thirds lose no cent', () => {
  inAnyOrder(apportion('100.00', 'USD', [1, 1, 1]), ['33.34', '33.33', '33.33'])
})

test('halves invent no cent', () => {
  inAnyOrder(apportion('0.25', 'EUR', [5, 5]), ['0.13', '0.12'])
})

test('spare cents are spread one to a seller', () => {
  inAnyOrder(apportion('1.03', 'USD', [1, 1, 1, 1, 1]), ['0.21', '0.21', '0.21', '0.20', '0.20'])
})

test('a spare cent goes to the largest remainder', () => {
  // The exact shares are 60.30, 25.45 and 14.25 cents.
  assert.deepEqual(apportion('1.00', 'USD', [1206, 509, 285]), ['0.60', '0.26', '0.14'])
})

// currencies

test('yen and won have no decimals', () => {
  assert.deepEqual(apportion('1000', 'JPY', [1, 2]), ['333', '667'])
  assert.deepEqual(apportion('50000', 'KRW', [4, 1]), ['40000', '10000'])
})

test('dinars have three decimals', () => {
  assert.deepEqual(apportion('10.000', 'KWD', [2, 1]), ['6.667', '3.333'])
  assert.deepEqual(apportion('0.005', 'BHD', [1, 4]), ['0.001', '0.004'])
})

// ledger

test('a refund takes back what each seller was paid', () => {
  for (const [amount, weights] of [['10.00', [1, 1, 1]], ['0.25', [1, 1]], ['7.01', [3, 5, 9]]]) {
    const reversed = apportion(amount, 'USD', weights).map((share) => `-${share}`)
    assert.deepEqual(apportion(`-${amount}`, 'USD', weights), reversed)
  }
})

test('a refund never posts a negative zero', () => {
  assert.deepEqual(apportion('-0.01', 'EUR', [1, 0, 9]), ['0.00', '0.00', '-0.01'])
})

test('an amount past 53 bits stays exact', () => {
  assert.deepEqual(apportion('900719925474099.33', 'USD', [1, 2]), ['300239975158033.11', '600479950316066.22'])
})
