import { z } from 'zod'
import type { TestResult } from '#shared/model/playback.ts'
import { fromJson } from '../documents/parse-with-schema.ts'

const assertion = z.object({ ancestorTitles: z.array(z.string()), title: z.string(), status: z.string() })
const report = z.object({
  testResults: z.array(z.object({ name: z.string(), assertionResults: z.array(assertion) })),
})

/** What `jest --json` writes, since Jest has neither TAP nor JUnit built in. `undefined` for any other text. */
export function readJest(text: string): TestResult[] | undefined {
  return fromJson(report, text)?.testResults.flatMap(({ name: file, assertionResults }) =>
    assertionResults.map(({ ancestorTitles, title, status }) => ({
      name: [file.split('/').at(-1), ...ancestorTitles, title].join(' > '),
      passed: status === 'passed',
    })),
  )
}
