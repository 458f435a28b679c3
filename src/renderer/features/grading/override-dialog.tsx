import { type ReactNode, useState } from 'react'
import { DECIDER_LABELS, type LedgerRow, withoutReviewer } from '#shared/model/ledger.ts'
import { showScore } from '#shared/text/display.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { Form, SelectField, TextField } from '../../ui/field.tsx'
import { Failure } from '../../ui/notice.tsx'

interface Props {
  row: LedgerRow
  error: Error | null
  onOverride(decision: { met: boolean; reason: string }): void
  onClose(): void
}

export function OverrideDialog({ row, error, onOverride, onClose }: Props): ReactNode {
  const { earned, weight, decidedBy } = withoutReviewer(row)
  const [decision, setDecision] = useState<'met' | 'not-met'>(earned === weight ? 'not-met' : 'met')
  const [reason, setReason] = useState('')
  const points = earned === null ? 'undecided' : `${showScore(earned)} of ${showScore(weight)} points`
  return (
    <Dialog
      title="Override a check"
      description={`${DECIDER_LABELS[decidedBy]}: ${points}. Your decision changes the score, and the ledger shows both.`}
      onClose={onClose}
    >
      <Form onSubmit={() => reason.trim() && onOverride({ met: decision === 'met', reason })}>
        <strong className="wrap">{row.description ?? row.check}</strong>
        <SelectField
          label="Your decision"
          value={decision}
          options={[
            ['met', `Met: ${showScore(weight)} points`],
            ['not-met', 'Not met: no points'],
          ]}
          onChange={setDecision}
        />
        <TextField
          label="Reason"
          hint="It stays internal."
          required
          pattern=".*\S.*"
          autoFocus
          value={reason}
          onChange={setReason}
        />
        <Failure error={error} />
        <div className="row end">
          <Button type="submit" kind="primary">
            Override
          </Button>
        </div>
      </Form>
    </Dialog>
  )
}
