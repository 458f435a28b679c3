import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join, sep } from 'node:path'
import { buildSite } from './src/site.js'

const out = process.argv[2] ?? 'dist'
const sources = {}
for (const path of readdirSync('content', { recursive: true }).sort()) {
  if (path.endsWith('.md')) sources[path.replaceAll(sep, '/')] = readFileSync(join('content', path), 'utf8')
}

try {
  const files = Object.entries(buildSite(sources))
  for (const [path, html] of files) {
    mkdirSync(dirname(join(out, path)), { recursive: true })
    writeFileSync(join(out, path), html)
  }
  console.log(`Built ${files.length} pages`)
} catch (error) {
  console.error(`Build failed: ${error.message}`)
  process.exitCode = 1
}
