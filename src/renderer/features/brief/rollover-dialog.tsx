import { CalendarSync } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import type { RolledOver, RolloverPlan } from '#shared/api/rollover.ts'
import { rolloverSteps } from '#shared/text/rollover-summary.ts'
import { useJob } from '../../client/jobs.ts'
import { inWindowWords } from '../../client/remedies.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { Empty } from '../../ui/empty.tsx'
import { Form, TextField } from '../../ui/field.tsx'
import { JobProgress } from '../../ui/job-progress.tsx'
import { Notice } from '../../ui/notice.tsx'
import { PathField, useChosenPath } from '../../ui/path-field.tsx'
import { ProposedRunDialog } from '../audit/proposed-run-dialog.tsx'
import { FailureOrLeaks } from '../holdouts/leaks.tsx'
import { type Retiring, RetiringList } from './retiring-list.tsx'

export function NextMonthScreen({ suite }: { suite: string }): ReactNode {
  const [open, setOpen] = useState<'rollover' | 'run' | null>(null)
  const [keepResults, setKeepResults] = useState(false)
  return (
    <>
      <Empty
        icon={CalendarSync}
        title="Next month's edition"
        action={
          <>
            <Button kind="primary" onClick={() => setOpen('rollover')}>
              Roll over
            </Button>
            <Button onClick={() => setOpen('run')}>Run what is missing</Button>
          </>
        }
      >
        Retire and replace tasks, seal the new version, and run it afresh. Each client's next brief then says
        what has changed.
      </Empty>
      {open === 'rollover' && (
        <RolloverDialog
          suite={suite}
          keepResults={keepResults}
          onKeepResults={setKeepResults}
          onRun={() => setOpen('run')}
          onClose={() => setOpen(null)}
        />
      )}
      {open === 'run' && (
        <ProposedRunDialog
          title="Run what is missing"
          description={`Each model runs the tasks on which it has fewer traces than usual${keepResults ? '' : ' since the last rollover'}.`}
          method="rollover.planMissing"
          input={{ suite, keepResults }}
          onClose={() => setOpen(null)}
        />
      )}
    </>
  )
}

interface Props {
  suite: string
  keepResults: boolean
  onKeepResults(keep: boolean): void
  onRun(): void
  onClose(): void
}

/** Any change takes the preview away, so what is applied is always what was last shown. */
function RolloverDialog({ suite, keepResults, onKeepResults, onRun, onClose }: Props): ReactNode {
  const [folder, setFolder] = useState('')
  const [version, setVersion] = useState('')
  const [retire, setRetire] = useState<Retiring[]>([])
  const preview = useJob('rollover.preview')
  const apply = useJob('rollover.apply')
  const [known, setKnown] = useState<RolloverPlan>()
  if (preview.data && preview.data !== known) setKnown(preview.data)
  const choices = {
    suite,
    folder: folder.trim() || undefined,
    version: version.trim() || undefined,
    retire,
    keepResults: keepResults || undefined,
  }
  const { mutate: look } = preview
  useEffect(() => look({ suite, retire: [] }), [look, suite])
  const plan = JSON.stringify(preview.variables) === JSON.stringify(choices) ? preview.data : undefined
  const [out, setOut] = useChosenPath(`${suite}-${known?.version.replace(/[^\w.-]+/g, '-')}.seal.json`)
  const busy = [apply, preview].find(({ isPending }) => isPending)
  const submit = (): void => {
    apply.reset()
    look(choices)
  }
  return (
    <Dialog
      title="Roll over to next month"
      description="Nothing changes until you have seen the preview. Then all of it is done, or none."
      busy={apply.isPending}
      onClose={onClose}
    >
      {apply.data ? (
        <Outcome done={apply.data} onRun={onRun} onClose={onClose} />
      ) : (
        <Form onSubmit={submit}>
          <div className="columns">
            <PathField
              required={false}
              label="Suite folder with new tasks"
              placeholder="None"
              value={folder}
              onChange={setFolder}
            />
            <TextField
              label="New version"
              placeholder={known?.version}
              value={version}
              onChange={setVersion}
            />
          </div>
          {known && <RetiringList plan={known} chosen={retire} onChange={setRetire} />}
          <label className="choice">
            <input
              type="checkbox"
              checked={keepResults}
              onChange={(event) => onKeepResults(event.target.checked)}
            />
            Keep last month's results, and run only what has none
          </label>
          {plan && (
            <>
              <h3>This will</h3>
              <Steps plan={plan} />
              <PathField kind="new" label="Save the seal as" value={out} onChange={setOut} />
            </>
          )}
          <FailureOrLeaks error={apply.error ?? preview.error} />
          {busy ? (
            <JobProgress
              tracked={busy.tracked}
              label={busy === apply ? 'Rolling over' : 'Preparing the preview'}
            />
          ) : (
            <div className="row end">
              {/* Enter only ever previews, since a rollover can't be undone. */}
              <Button type="submit" kind={plan ? undefined : 'primary'}>
                Preview
              </Button>
              <Button
                kind={plan && 'primary'}
                disabled={!plan}
                onClick={() => apply.mutate({ ...choices, version: plan?.version, out })}
              >
                Roll over and seal
              </Button>
            </div>
          )}
        </Form>
      )}
    </Dialog>
  )
}

function Steps({ plan }: { plan: RolloverPlan }): ReactNode {
  const warnings = [...plan.warnings, ...(plan.missing?.estimate.obstacles.map(inWindowWords) ?? [])]
  return (
    <>
      <ol className="rollover-steps">
        {rolloverSteps(plan).map((step) => (
          <li key={step} className="wrap">
            {step}
          </li>
        ))}
      </ol>
      {warnings.length > 0 && <Notice tone="warn">{warnings.join('\n')}</Notice>}
    </>
  )
}

function Outcome({
  done,
  onRun,
  onClose,
}: { done: RolledOver } & Pick<Props, 'onRun' | 'onClose'>): ReactNode {
  return (
    <>
      <Notice tone="good">
        Version {done.version} is sealed. Send the buyer {done.seal.out} before you run.
      </Notice>
      <div className="row end">
        <Button onClick={onClose}>Done</Button>
        {done.missing && (
          <Button kind="primary" onClick={onRun}>
            {done.fresh ? 'Run the new version' : 'Run what is missing'}
          </Button>
        )}
      </div>
    </>
  )
}
