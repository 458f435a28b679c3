import assert from 'node:assert/strict'
import { createRequire } from 'node:module'
import { after, before, test } from 'node:test'

// Playwright comes from the task's toolchain through NODE_PATH, which only require() reads.
const { chromium } = createRequire(import.meta.url)('@playwright/test')
const app = new URL('../index.html', import.meta.url).href
let browser
let page

before(async () => {
  browser = await chromium.launch({
    executablePath: process.env.HOLDFAST_CHROMIUM,
    args: ['--allow-file-access-from-files'],
  })
  page = await browser.newPage()
})
after(() => browser?.close())

const EMAIL = 'Enter an email address, like you@example.com.'
const GUESTS = 'We can seat from 1 to 8 guests.'
const valid = { name: 'Quiz team', email: 'quiz@example.org', guests: '5' }

async function submit(values) {
  for (const [name, value] of Object.entries(values)) await page.fill(`#${name}`, value)
  await page.press('form button', 'Enter')
}

/** What each field shows, and what a screen reader is told about it. */
const fields = () =>
  page.evaluate(() =>
    [...document.querySelectorAll('input')].map((input) => {
      const error = input.closest('.field').querySelector('.error')
      const ids = (input.getAttribute('aria-describedby') ?? '').split(/\s+/)
      return {
        value: input.value,
        message: error?.checkVisibility() ? error.textContent : '',
        invalid: input.getAttribute('aria-invalid') === 'true',
        description: ids.map((id) => document.getElementById(id)?.textContent ?? '').join(' '),
      }
    }),
  )
const each = async (property) => (await fields()).map((field) => field[property])

test('a restored draft shows each message under its own field', async () => {
  await page.goto(`${app}?name=Quiz+team&email=quiz&guests=0`)
  assert.deepEqual(await each('message'), ['', EMAIL, GUESTS])
  assert.deepEqual(await each('invalid'), [false, true, true])
})

test('a corrected field loses its message and its mark', async () => {
  await page.goto(app)
  await submit({})
  await submit({ name: valid.name, email: valid.email })
  assert.deepEqual(await each('message'), ['', '', GUESTS])
  assert.deepEqual(await each('invalid'), [false, false, true])
})

test('a screen reader is given the message while it applies', async () => {
  await page.goto(app)
  await submit({})
  assert.ok((await each('description'))[1].includes(EMAIL))
  await submit({ email: valid.email })
  assert.ok(!(await each('description'))[1].includes(EMAIL))
})

test('a refused submission focuses the first faulty field', async () => {
  await page.goto(app)
  await submit({ name: valid.name })
  assert.equal(await page.evaluate(() => document.activeElement.id), 'email')
})

test('an untouched form shows no errors', async () => {
  await page.goto(app)
  assert.deepEqual(await each('message'), ['', '', ''])
  assert.deepEqual(await each('invalid'), [false, false, false])
})

test('hints are still announced after a refusal', async () => {
  await page.goto(app)
  await submit({ email: valid.email })
  const [, email, guests] = await each('description')
  assert.match(email, /We send the confirmation here/)
  assert.match(guests, /Count children too/)
})

test('a refusal keeps what the guest typed', async () => {
  await page.goto(app)
  await submit({ ...valid, guests: 'twelve' })
  assert.deepEqual(await each('value'), [valid.name, valid.email, 'twelve'])
})

test('a valid booking is confirmed', async () => {
  await page.goto(app)
  await submit(valid)
  assert.equal(await page.textContent('#confirmation'), 'Booked: a table for 5, under Quiz team.')
})
