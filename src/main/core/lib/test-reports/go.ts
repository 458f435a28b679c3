import { z } from 'zod'
import type { TestResult } from '#shared/model/playback.ts'
import { fromJson } from '../documents/parse-with-schema.ts'

const event = z.object({ Action: z.enum(['pass', 'fail', 'skip']), Package: z.string(), Test: z.string() })

/** What `go test -json` prints. `undefined` for any other text. */
export function readGo(text: string): TestResult[] | undefined {
  if (!/^\{"Time":"[^"]*","Action":"/m.test(text)) return undefined
  return (text.match(/^\{"Time":"[^"]*","Action":"(pass|fail|skip)".*/gm) ?? []).flatMap((line) => {
    const { Action, Package, Test } = fromJson(event, line) ?? {}
    return Test ? { name: [Package, ...Test.split('/')].join(' > '), passed: Action === 'pass' } : []
  })
}

/** A log with Go's events as the lines that they print, without those of tests that start or pass. */
export function withGoEventsAsText(log: string): string {
  return log.replace(/^\{"(?:Time|ImportPath)":.*\n/gm, (line) =>
    /"Output":" *(=== |--- PASS)/.test(line)
      ? ''
      : (fromJson(z.object({ Output: z.string() }), line)?.Output ?? ''),
  )
}
