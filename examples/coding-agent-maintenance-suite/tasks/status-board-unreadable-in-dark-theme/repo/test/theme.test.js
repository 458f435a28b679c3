import assert from 'node:assert/strict'
import { test } from 'node:test'
import { chosenTheme } from '../js/theme.js'

test('the address picks a theme', () => {
  assert.equal(chosenTheme('?theme=dark'), 'dark')
  assert.equal(chosenTheme('?region=eu&theme=light'), 'light')
})

test('anything else follows the system', () => {
  assert.equal(chosenTheme(''), null)
  assert.equal(chosenTheme('?theme=sepia'), null)
})
