import { testStatusesIn } from '#core/lib/test-reports/results.ts'
import type { Feedback, PhasedTask } from '#shared/model/coding.ts'
import type { PhaseResult, TestResult } from '#shared/model/playback.ts'
import { counted, showRate } from '#shared/text/display.ts'

/** Holds the code to the phase that it was written in, and to each next one for as long as it has no violation. */
export function resultsFrom({ phases }: PhasedTask, first: number, reported: TestResult[]): PhaseResult[] {
  const standing = testStatusesIn(reported)
  const results: PhaseResult[] = []
  for (const [index, { id: phase }] of phases.entries()) {
    if (index < first) continue
    const scopes = phases.slice(0, index + 1).flatMap(({ id, scopes: own }) =>
      own.map(({ name, tests }) => ({
        phase: id,
        scope: name,
        tests: tests.length,
        failed: tests.filter((test) => standing(test) !== 'passed').length,
      })),
    )
    const total = (field: 'tests' | 'failed'): number => scopes.reduce((sum, scope) => sum + scope[field], 0)
    results.push({
      phase,
      violations: scopes.filter(({ failed }) => failed > 0),
      passed: total('tests') - total('failed'),
      tests: total('tests'),
    })
    if (total('failed') > 0) break
  }
  return results
}

/** Made only of counts and the author's words. Nothing that the code or a test printed goes back to the model. */
export function feedbackOn({ phases }: PhasedTask, results: PhaseResult[]): string {
  return results
    .map(({ phase, violations, passed, tests }) => {
      const name = `Phase ${phases.findIndex(({ id }) => id === phase) + 1} of ${phases.length}`
      if (violations.length === 0) return `${name} is passed.`
      const lines = violations.map(({ phase: owner, scope, failed }) => {
        const { feedback } =
          phases.find(({ id }) => id === owner)?.scopes.find((each) => each.name === scope) ?? {}
        return `- ${scope}: ${counted(failed, 'violation')}${feedback ? `. ${wordsOf(feedback)}` : ''}`
      })
      return [
        `${name} is not passed. Coverage: ${showRate((100 * passed) / tests)} (${passed} of ${tests}).`,
        '',
        ...lines,
      ].join('\n')
    })
    .join('\n\n')
}

function wordsOf(feedback: Feedback): string {
  if ('input' in feedback)
    return `Example: \`${feedback.input.trim()}\` should give \`${feedback.expected.trim()}\`.`
  return 'timing' in feedback ? `Timing: ${feedback.timing.trim()}` : `Hint: ${feedback.hint.trim()}`
}
