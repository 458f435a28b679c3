import { type ReactNode, useState } from 'react'
import { THRESHOLD_NAMES, THRESHOLDS, type Thresholds } from '#shared/model/controls.ts'
import { useAction } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { Form, NumberField } from '../../ui/field.tsx'
import { Failure } from '../../ui/notice.tsx'

interface Props {
  suite: string
  thresholds: Thresholds
  onClose(): void
}

export function ThresholdsDialog({ suite, thresholds, onClose }: Props): ReactNode {
  const [changed, setChanged] = useState<Record<string, number | null>>({})
  const save = useAction('controls.setThresholds')
  return (
    <Dialog
      title="Thresholds"
      description="They are kept with the suite. An empty one takes its default."
      onClose={onClose}
    >
      <Form onSubmit={() => save.mutate({ suite, thresholds: changed }, { onSuccess: onClose })}>
        <div className="thresholds">
          {THRESHOLD_NAMES.map((name) => (
            <NumberField
              key={name}
              label={THRESHOLDS[name].label}
              placeholder={String(THRESHOLDS[name].fallback)}
              initial={thresholds[name]}
              onChange={(value) => setChanged({ ...changed, [name]: value })}
            />
          ))}
        </div>
        <Failure error={save.error} />
        <div className="row end">
          <Button type="submit" kind="primary" disabled={save.isPending}>
            Save
          </Button>
        </div>
      </Form>
    </Dialog>
  )
}
