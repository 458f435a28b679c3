import { plainName } from '#core/lib/test-reports/results.ts'
import type { TestResult } from '#shared/model/playback.ts'

// A test command often lints or builds first. A slip of style there must not stop the tests, or count as their failure.

const STARTS = String.raw`^(?:\w+=\S*\s+)*(?:(?:npx|pnpm(?: exec)?|yarn|python[\d.]* -m)\s+|\S*/)?`
const SCRIPT = '^(?:npm|pnpm|yarn)(?: run)?(?: -s)? '
const LINT = new RegExp(
  `${STARTS}(?:eslint|prettier|biome|oxlint|standard|xo|jshint|tslint|stylelint|tsd|flake8|ruff|black|isort|pylint|mypy|pyright|golangci-lint|go vet|cargo (?:clippy|fmt)|(?:vue-)?tsc .*--noEmit)(?:\\s|$)|${SCRIPT}(?:lint|format|typecheck|types|check)\\b`,
)
const BUILD = new RegExp(
  `${STARTS}(?:tsc|vite build|webpack|rollup|esbuild|unbuild|tsup|babel)(?:\\s|$)|${SCRIPT}(?:build|compile)\\b`,
)

export const STEP_PREFIX = 'Step: '
const MARK = 'holdfast-step'

export function eachCommand(line: string, change: (command: string) => string): string {
  return line.replace(/(?:"[^"]*"|'[^']*'|\\.|>&|[^;&|\n])+/g, change)
}

export interface Steps {
  /** Runs the tests whatever becomes of the builds before them, and lints nothing. */
  testing: string
  /** Runs only the lint steps, if there are any. */
  linting: string | null
  /** Each step's result, from what those commands printed to standard error. */
  read(stderr: string): TestResult[]
}

export function stepsOf(grade: string): Steps {
  const names: string[] = []
  const kinds = new Set<string>()
  const rewritten = (run: 'lint' | 'tests'): string =>
    eachCommand(grade, (command) => {
      const [, open = '', bare = ''] = /^([\s(]*)(.*)$/s.exec(command) ?? []
      const surplus = bare.split(')').length - bare.split('(').length
      const [, step = '', close = ''] =
        new RegExp(`^(.*?)((?:\\s*\\)){${Math.max(0, surplus)}}\\s*)$`, 's').exec(bare) ?? []
      const kind = LINT.test(step)
        ? 'lint'
        : BUILD.test(step)
          ? 'build'
          : /^(cd|export|set|\.|source)\s|^$/.test(step)
            ? 'shell'
            : 'tests'
      kinds.add(kind)
      if (kind === 'shell' || (kind === 'tests' && run === 'tests')) return command
      if (kind !== 'build' && kind !== run) return `${open}true${close}`
      if (!names.includes(step)) names.push(step)
      return `${open}{ ${step} >&2; printf '\\n${MARK} ${names.indexOf(step)} %s\\n' $? >&2; }${close}`
    })
  const [testing, linting] = [rewritten('tests'), rewritten('lint')]
  // Only a plain chain is taken apart. Where a step's output or exit code steers the rest, the command is run as written.
  const isChain = !/\|(?!\|\s*exit)|(?<![&>])&(?![&>])|`|\$\(|\b(if|for|while|case)\s/.test(grade)
  if (!isChain || !kinds.has('tests') || names.length === 0)
    return { testing: grade, linting: null, read: () => [] }
  return {
    testing,
    linting: kinds.has('lint') ? linting : null,
    read: (stderr) =>
      [...stderr.matchAll(new RegExp(`^${MARK} (\\d+) (\\d+)$`, 'gm'))].map(([, index, exit]) => ({
        name: plainName(STEP_PREFIX + names[Number(index)]?.replaceAll('>', '')),
        passed: exit === '0',
      })),
  }
}

export function withoutStepMarks(log: string): string {
  return log.replace(new RegExp(`\\n${MARK} \\d+ \\d+\\n`, 'g'), '')
}
