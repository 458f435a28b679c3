import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { publishedSchemas } from '#core/benchmark/suites/schema.ts'
import { ROOT } from './setup/processes.js'

for (const [name, schema] of Object.entries(publishedSchemas())) {
  writeFileSync(join(ROOT, 'schemas', name), `${JSON.stringify(schema, null, 2)}\n`)
}
