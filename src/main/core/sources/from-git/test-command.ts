import { HoldfastError } from '#shared/api/result.ts'
import { eachCommand } from '../coding/command-steps.ts'

export interface Commands {
  test: string
  grade: string
  report: string[]
}

interface Runner {
  /** Matches up to where its options go. */
  starts: RegExp
  /** Options that choose another report, or stop at the first failure. */
  unwanted: RegExp
  options(file: string): string
  /** Where it writes its reports, if not to the file that it is given. */
  report?: string
  /** What follows the whole command. */
  ending?: string
}

const REPORT = '.holdfast-report'
const RUNNERS: Runner[] = [
  {
    starts: /(?:^|[\s/(])(?:node|tsx)\s(?:.*?\s)?--test(?=[\s)]|$)/,
    unwanted: /\s--test-reporter(?:-destination)?[= ][^\s)]+/g,
    options: () => '--test-reporter=tap',
  },
  {
    starts: /(?:^|[\s/(])vitest(?:\.mjs)?(?:\s+run)?(?=[\s)]|$)/,
    unwanted: /\s--(?:reporter|outputFile[.\w]*|bail)[= ][^\s)]+/g,
    options: (file) => `--reporter=default --reporter=junit --outputFile.junit=${file}.xml`,
  },
  {
    starts: /(?:^|[\s/(])(?:jest(?:\.js)?|react-scripts test)(?=[\s)]|$)/,
    unwanted: /\s(?:--outputFile[= ][^\s)]+|--(?:json|watch(?:All)?|bail(?:[= ]\d+)?)(?=[\s)]|$))/g,
    options: (file) => `--json --outputFile=${file}.json`,
  },
  {
    starts: /(?:^|[\s/(])mocha(?=[\s)]|$)/,
    unwanted: /\s(?:(?:--reporter|-R)[= ][^\s)]+|(?:--bail|-b)(?=[\s)]|$))/g,
    options: () => '--reporter=tap',
  },
  {
    starts: /(?:^|[\s/(])py\.?test(?=[\s)]|$)/,
    unwanted: /\s(?:--(?:junit-?xml|maxfail)[= ][^\s)]+|(?:-x|--exitfirst)(?=[\s)]|$))/g,
    // One file that can't be imported would otherwise stop the tests of all the others.
    options: (file) => `--junitxml=${file}.xml --continue-on-collection-errors --maxfail=0`,
  },
  {
    starts: /(?:^|[\s/(])go test(?=[\s)]|$)/,
    unwanted: /\s-(?:json|failfast|v)(?=[\s)]|$)/g,
    options: () => '-json -count=1 -vet=off',
  },
  {
    starts: /(?:^|[\s/(])cargo test(?=[\s)]|$)/,
    unwanted: /\s(?:--no-fail-fast|-q|--quiet)(?=[\s)]|$)/g,
    options: () => '--no-fail-fast',
    ending: ' 2>&1',
  },
  {
    starts: /(?:^|[\s/(])mvn(?=[\s)]|$)/,
    unwanted: /\s(?:-o|--offline)(?=[\s)]|$)/g,
    options: () => '-o -Dmaven.test.failure.ignore=true',
    report: '**/target/surefire-reports/TEST-*.xml',
  },
]

const SCRIPT =
  /^(\s*(?:\w+=\S*\s+)*)(npm|pnpm|yarn)\s+(?:(?:-s|--silent)\s+)?(run(?:-script)?\s+)?(?:(?:-s|--silent)\s+)?([\w:.-]+)(.*?)(\s*)$/s
const LOCAL_PROGRAMS = 'export PATH="$PWD/node_modules/.bin:$PATH"; '
const DEEPEST = 5

/** From the command that a person types, one that also reports each test. One that isn't known is left as it is. */
export function commandsFor(typed: string, scripts: Record<string, string>, report?: string): Commands {
  const test = typed.replace(/^(?=(vitest|jest|mocha|tsx)(\s|$))/, 'npx ')
  if (report !== undefined) return { test, grade: test, report: [report] }
  const expanded = expand(test, scripts, 0)
  let runners = 0
  const reports = new Set<string>()
  const reporting = eachCommand(expanded, (command) => {
    const runner = RUNNERS.find(({ starts }) => starts.test(command))
    if (!runner) return command
    const options = runner.options(`${REPORT}-${++runners}`)
    if (runner.report) reports.add(runner.report)
    return command
      .replace(runner.unwanted, '')
      .replace(runner.starts, (start) => `${start} ${options}`)
      .replace(/(?=[\s)]*$)/, runner.ending ?? '')
  })
  if (runners === 0) return { test, grade: test, report: [] }
  return {
    // A script may call a package manager that this machine lacks.
    test:
      /\b(pnpm|yarn)\b/.test([test, scripts.test].join(' ')) && expanded !== test
        ? LOCAL_PROGRAMS + expanded
        : test,
    grade: expanded === test ? reporting : LOCAL_PROGRAMS + reporting,
    report: reporting.includes(REPORT) ? [`${REPORT}-*`, ...reports] : [...reports],
  }
}

/** Puts a package's scripts in the place of their names, since an option added to `npm test` reaches only the last command. */
function expand(line: string, scripts: Record<string, string>, depth: number): string {
  return eachCommand(line, (command) => {
    const [, lead = '', manager, run, word = '', rest = '', trail] = SCRIPT.exec(command) ?? []
    const name = word === 't' ? 'test' : word
    if (!manager || depth === DEEPEST || (manager === 'npm' && !run && name !== 'test')) return command
    const [own = '', passed = ''] =
      manager === 'npm' ? rest.split(/\s--(?=\s)/) : ['', rest.replace(/^\s--(?=\s)/, '')]
    // Such as --workspace, which runs another package's script.
    if (/\s-(?!s\b|-silent)/.test(own)) return command
    if (!Object.hasOwn(scripts, name)) {
      if (manager !== 'npm') return command
      throw new HoldfastError('bad-input', `The commit has no package.json with the script "${name}".`)
    }
    const steps = [scripts[`pre${name}`], scripts[name] + own.replace(/\s(-s|--silent)\b/, '') + passed]
    const body = expand(steps.filter(Boolean).join(' && '), scripts, depth + 1)
    if (lead.trim()) return `(export ${lead.trim()}; ${body})${trail}`
    return lead + (command === line ? body : `(${body})`) + trail
  })
}
