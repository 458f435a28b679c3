import { Gavel } from 'lucide-react'
import type { ReactNode } from 'react'
import { type Dispute, isOpen } from '#shared/model/agreement.ts'
import { OUTCOME_LABELS } from '#shared/model/grade.ts'
import { disputeState } from '#shared/text/agreement.ts'
import { showCount } from '#shared/text/display.ts'
import { go } from '../../app/navigation.ts'
import { useJob } from '../../client/jobs.ts'
import { Button } from '../../ui/button.tsx'
import { Card } from '../../ui/card.tsx'
import { Failure } from '../../ui/notice.tsx'
import { ShortTable } from './short-table.tsx'

export function DisputesCard({ suite, disputes }: { suite: string; disputes: Dispute[] }): ReactNode {
  const queue = useJob('agreement.queue')
  const open = disputes.filter(isOpen)
  const adjudicate = (startAt?: string): void =>
    queue.mutate({ suite, startAt }, { onSuccess: ({ id }) => go({ name: 'desk', queue: id }) })
  return (
    <Card
      title="Disagreements"
      hint={`${showCount(open.length)} open, ${showCount(disputes.length - open.length)} decided`}
      action={
        open.length > 0 && (
          <Button kind="primary" icon={Gavel} disabled={queue.isPending} onClick={() => adjudicate()}>
            Adjudicate
          </Button>
        )
      }
      flush
    >
      <Failure error={queue.error} />
      <ShortTable
        label="Disagreements"
        headers={['Task', 'Grades', 'Decision']}
        items={[...open, ...disputes.filter((dispute) => !isOpen(dispute))]}
      >
        {(dispute) => (
          <tr key={dispute.traceId}>
            <td className="wrap">
              <button
                type="button"
                className="link"
                onClick={() =>
                  isOpen(dispute)
                    ? adjudicate(dispute.traceId)
                    : go({ name: 'trace', traceId: dispute.traceId })
                }
              >
                {dispute.task}
              </button>
            </td>
            <td>
              <div className="spread">
                {dispute.grades.map(({ reviewer, outcome }) => (
                  <span key={reviewer} className="wrap">
                    <span className="muted">{reviewer}:</span> {OUTCOME_LABELS[outcome]}
                  </span>
                ))}
              </div>
            </td>
            <td className={isOpen(dispute) ? 'muted wrap' : 'wrap'}>{disputeState(dispute)}</td>
          </tr>
        )}
      </ShortTable>
    </Card>
  )
}
