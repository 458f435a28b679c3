import assert from 'node:assert/strict'
import { test } from 'node:test'
import { buildSite } from '../src/site.js'

test('renders headings and escapes text', () => {
  const html = buildSite({ 'index.md': '# Read me\n\na < b' })['index.html']
  assert.match(html, /<h1 id="read-me">Read me<\/h1>\n<p>a &lt; b<\/p>/)
})

test('links two pages at the top level', () => {
  const html = buildSite({ 'index.md': '[FAQ](faq.md)', 'faq.md': '# FAQ' })['index.html']
  assert.match(html, /href="\/faq.html"/)
})
