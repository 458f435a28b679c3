import type { TestResult } from '#shared/model/playback.ts'
import { readCargo } from './cargo.ts'
import { readGo } from './go.ts'
import { readJest } from './jest.ts'
import { readJunit } from './junit.ts'
import { readTap } from './tap.ts'

const UNTITLED = '(untitled)'

/** A report in any of the formats, which may follow other output. */
export function readReport(printed: string): TestResult[] {
  return resultsIn(printed).map(({ name, passed }) => ({ name: plainName(name), passed }))
}

/** Runners differ in what they keep of the spaces around a title, and of an empty one. */
export function plainName(name: string): string {
  const parts = ` ${name.normalize().replace(/\s/g, ' ')} `.split(/(?<= )>(?= )/)
  return parts.map((part) => part.trim() || UNTITLED).join(' > ')
}

function resultsIn(printed: string): TestResult[] {
  // From its first word or indent, whatever the runner or its shell put before that.
  const text = printed.replace(/^[^\S ]+/, '')
  const isXmlOrTap = /^\s*(<\?xml|<testsuite|TAP version)/.test(text)
  const native = !isXmlOrTap && (readJest(text) ?? readGo(text) ?? readCargo(text))
  if (native) return native
  const xml = text.search(/^(<\?xml|<testsuites?[\s>])/m)
  const cases = xml < 0 ? [] : readJunit(text.slice(xml))
  // A TAP stream may quote XML, but a JUnit document starts before any output that it quotes.
  const isTap = xml < 0 || /^(TAP version|(not )?ok \d)/m.test(text.slice(0, xml))
  return isTap ? readTap(text) : cases
}

export type TestStatus = 'passed' | 'failed' | 'missing'

/** A test is named in full or by its last parts. If several answer to a name, all must pass. */
export function testStatusesIn(results: TestResult[]): (name: string) => TestStatus {
  const known = new Map<string, boolean>()
  for (const { name, passed } of results) {
    const parts = plainName(name).split(' > ')
    for (const first of parts.keys()) {
      const ending = parts.slice(first).join(' > ')
      known.set(ending, passed && (known.get(ending) ?? true))
    }
  }
  return (name) => {
    const passed = known.get(plainName(name))
    return passed === undefined ? 'missing' : passed ? 'passed' : 'failed'
  }
}
