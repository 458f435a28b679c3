import sax from 'sax'
import type { TestResult } from '#shared/model/playback.ts'

const NOT_PASSED = new Set(['failure', 'error', 'skipped'])
const DEEPEST = 100

/** Reads the test cases up to the first flaw, so that a report that was cut short credits none that it didn't finish. */
export function readJunit(xml: string): TestResult[] {
  const results: TestResult[] = []
  const suites: string[] = []
  let open: TestResult | null = null
  const parser = sax.parser(true)
  parser.onerror = (error) => {
    throw error
  }
  parser.onopentag = ({ name: tag, attributes }) => {
    const { name = '', classname = '', status = '' } = attributes as Record<string, string | undefined>
    if (tag === 'testsuite' && suites.push(name) > DEEPEST) throw new RangeError('Nested too deeply')
    if (tag === 'testcase') {
      // Node's runner calls every class "test", and others repeat the suite's or the test's name.
      const owner = ['test', name, suites.at(-1)].includes(classname) ? '' : classname
      open = {
        name: [...[...suites, owner].filter(Boolean), name].join(' > '),
        passed: !/^(notrun|skipped|disabled|fail)/.test(status),
      }
    } else if (open && NOT_PASSED.has(tag)) open.passed = false
  }
  parser.onclosetag = (tag) => {
    if (tag === 'testsuite') suites.pop()
    if (tag !== 'testcase' || !open) return
    results.push(open)
    open = null
  }
  try {
    // Colour codes in a captured log are common, and are not legal XML.
    parser.write(xml.replace(/(?![\t\n\r])\p{Cc}|&#(?:0*(?:[12]?\d|3[01])|x0*1?[0-9a-f]);/giu, '')).close()
  } catch {
    // What came before the flaw stands.
  }
  return results
}
