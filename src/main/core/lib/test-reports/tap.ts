import type { TestResult } from '#shared/model/playback.ts'

const POINT = /^([ \t]*)(not )?ok(?: +\d+(?= |$))?(?: +-(?= |$))?(?: (.*))?$/s

/**
 * Reads TAP 12 to 14, with subtests. It goes by lines and ignores the plan, unlike the usual parsers, because
 * the tests that reported before a crash or a limit still count, and a command may start several runners.
 */
export function readTap(text: string): TestResult[] {
  const results: (TestResult & { depth: number })[] = []
  let yamlEnd: string | null = null
  let afterPoint = false
  for (const line of text.split('\n').map((each) => each.trimEnd())) {
    // A failure's details can quote anything, lines of TAP included.
    if (yamlEnd !== null) {
      if (line === yamlEnd) yamlEnd = null
      continue
    }
    if (afterPoint && /^\s+---$/.test(line)) yamlEnd = line.replace('---', '...')
    const [point, indent = '', not, rest = ''] = POINT.exec(line) ?? []
    afterPoint = point !== undefined
    if (point === undefined) continue
    const { name, directive } = described(rest)
    // Subtests come before their parent, indented.
    for (let index = results.length - 1; (results[index]?.depth ?? -1) > indent.length; index--) {
      const child = results[index] as (typeof results)[number]
      results[index] = { name: `${name} > ${child.name}`, passed: child.passed, depth: indent.length }
    }
    results.push({ name, passed: !not && !/^(skip|todo)/i.test(directive), depth: indent.length })
  }
  return results.map(({ name, passed }) => ({ name, passed }))
}

function described(text: string): { name: string; directive: string } {
  const at = text.search(/(?:^|\s)#\s*(?:skip|todo|time=)/i)
  const name = (at < 0 ? text : text.slice(0, at)).replace(/\\([\\#])/g, '$1').trim()
  return { name, directive: at < 0 ? '' : text.slice(at).replace(/^\s*#\s*/, '') }
}
