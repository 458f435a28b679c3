import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { test } from 'node:test'
import { buildSite } from '../../src/site.js'

function hrefOf(target) {
  const site = buildSite({ 'faq.md': 'Top', 'ops/faq.md': 'Ops', 'ops/db/backup.md': 'Backup', 'ops/start.md': `[go](${target})` })
  return site['ops/start.html'].match(/href="([^"]*)"/)[1]
}

test('the whole handbook builds', (t) => {
  const out = mkdtempSync(join(tmpdir(), 'handbook-'))
  t.after(() => rmSync(out, { recursive: true }))
  assert.equal(spawnSync(process.execPath, ['build.js', out]).status, 0)
  assert.match(readFileSync(join(out, 'guides/upgrade.html'), 'utf8'), /href="\/guides\/install\.html#linux"/)
})

test('a sibling wins over a top-level page of the same name', () => {
  assert.equal(hrefOf('faq.md'), '/ops/faq.html')
})

test('relative links go up and down folders', () => {
  assert.equal(hrefOf('../faq.md'), '/faq.html')
  assert.equal(hrefOf('./db/backup.md'), '/ops/db/backup.html')
})

test('a fragment survives in the href', () => {
  assert.equal(hrefOf('/ops/db/backup.md#restore'), '/ops/db/backup.html#restore')
})

test('a missing page is still an error', () => {
  assert.throws(() => hrefOf('gone.md'), /broken link/)
  assert.throws(() => hrefOf('gone.md#top'), /broken link/)
})

test('rooted, external and same-page links are as before', () => {
  assert.equal(hrefOf('/faq.md'), '/faq.html')
  assert.equal(hrefOf('https://example.com/notes.md'), 'https://example.com/notes.md')
  assert.equal(hrefOf('#top'), '#top')
})
