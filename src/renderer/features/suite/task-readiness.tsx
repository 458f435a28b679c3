import type { ReactNode } from 'react'
import { FINDING_LABELS } from '#shared/model/audit.ts'
import { counted, showCount } from '#shared/text/display.ts'
import { go } from '../../app/navigation.ts'
import { useJobCall } from '../../client/jobs.ts'
import { useCall } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { ControlRow } from './control-row.tsx'

const IDS_LISTED = 100

/** The tasks' own checks and audit, as further rows of the controls. They are advice, and don't change a brief's status. */
export function TaskReadiness({ suite }: { suite: string }): ReactNode {
  const standing = useCall('controls.standing', { suite }).data
  const audit = useJobCall('audit.suite', { suite }).data
  const doubtful =
    audit?.tasks.filter(
      ({ findings, decision, uncounted }) => findings.length > 0 && !decision && !uncounted,
    ) ?? []
  return (
    <>
      {standing && standing.checkable > 0 && (
        <ControlRow
          isAdvice
          title="Task checks"
          control={{
            met: standing.checked >= standing.checkable,
            applies: true,
            summary: `${showCount(standing.checked)} of ${counted(standing.checkable, 'task')} passed a check of their solutions or sample answers.`,
            mend: null,
            culprits: [],
          }}
          action={<Button onClick={() => go({ name: 'tasks' })}>Open the tasks</Button>}
        />
      )}
      {audit && (
        <ControlRow
          isAdvice
          title="Task quality"
          control={{
            met: doubtful.length === 0,
            applies: true,
            summary:
              doubtful.length > 0
                ? `The audit doubts ${counted(doubtful.length, 'task')}.`
                : 'The audit has no open doubt about a task.',
            mend: null,
            culprits: [
              ...Map.groupBy(doubtful, ({ findings: [first] }) => (first ? FINDING_LABELS[first.kind] : '')),
            ].map(([what, tasks]) => ({
              what,
              kind: 'task',
              ids: tasks.slice(0, IDS_LISTED).map(({ task }) => task),
              unlisted: Math.max(0, tasks.length - IDS_LISTED),
            })),
          }}
          action={<Button onClick={() => go({ name: 'audit' })}>See why</Button>}
        />
      )}
    </>
  )
}
