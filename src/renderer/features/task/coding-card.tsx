import type { ReactNode } from 'react'
import { CODING_LABELS, type Coding, type Feedback, MEASURES } from '#shared/model/coding.ts'
import { counted, showCount } from '#shared/text/display.ts'
import { Card } from '../../ui/card.tsx'
import { Facts } from '../../ui/facts.tsx'

type Fact = [name: string, value: ReactNode]

export function CodingCard({ coding }: { coding: Coding }): ReactNode {
  const { budgets, limits, prepare } = coding
  return (
    <Card title={CODING_LABELS[coding.kind]} hint="Graded by running it in the sandbox.">
      <Facts
        facts={[
          ...factsOf(coding),
          ['Preparation', code(prepare?.command)],
          [
            'Budgets',
            `${counted(budgets.steps, 'step')}, ${counted(budgets.tokens, 'token')}, ${showCount(budgets.seconds)} s`,
          ],
          [
            'Each command',
            `${showCount(limits.seconds)} s, ${showCount(limits.memoryMb)} MB of memory, ${showCount(limits.outputKb)} KB of output`,
          ],
        ]}
      />
    </Card>
  )
}

function code(text: string | undefined): ReactNode {
  return text ? <code>{text}</code> : undefined
}

function factsOf(coding: Coding): Fact[] {
  switch (coding.kind) {
    case 'repository':
      return [
        ['The model tries', code(coding.test)],
        ['Grading runs', code(coding.grade)],
        ['To deliver', code(coding.deliver.join(', '))],
        ['Screenshots', coding.screenshots.map(({ name }) => name).join(', ') || undefined],
      ]
    case 'phased':
      return [
        ['Measures', MEASURES[coding.measures]],
        ['Attempts', `${coding.attempts.perPhase} in a phase, ${coding.attempts.total} in all`],
        ['Allowed imports', coding.allowedImports ? coding.allowedImports.join(', ') || 'None' : 'Any'],
        ...coding.phases.map(
          ({ id, scopes }, index): Fact => [
            `${index + 1}. ${id}`,
            scopes.map(({ name, tests, feedback }) => (
              <div key={name}>
                <code>{name}</code>{' '}
                <span className="muted">
                  {counted(tests.length, 'test')}; gives {levelOf(feedback)}
                </span>
              </div>
            )),
          ],
        ),
        ['Grading runs', code(coding.grade)],
      ]
    case 'reconstruction':
      return [
        [
          'Reference',
          <code key="hash" title={coding.reference.sha256}>
            SHA-256 {coding.reference.sha256.slice(0, 16)}
          </code>,
        ],
        ['Build', code(coding.build)],
        ['Install', code(coding.install)],
        ['Run', code(coding.run)],
        ['Hidden tests', counted(coding.cases.length, 'case')],
      ]
  }
}

function levelOf(feedback: Feedback | undefined): string {
  if (!feedback) return 'its name only'
  return 'input' in feedback ? 'an example' : 'timing' in feedback ? 'timing context' : 'a hint'
}
