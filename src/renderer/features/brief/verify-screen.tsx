import type { ReactNode } from 'react'
import { useJob } from '../../client/jobs.ts'
import { useAction } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { JobProgress } from '../../ui/job-progress.tsx'
import { Failure, Notice } from '../../ui/notice.tsx'
import { useSuggestedPath } from '../../ui/path-field.tsx'
import { VerifyForm } from './verify-form.tsx'

export function VerifyScreen(): ReactNode {
  const saveVerifier = useAction('briefs.saveVerifier')
  const pageFolder = useSuggestedPath('holdfast-verifier')
  return (
    <div className="scroll">
      <div className="page narrow stack">
        <h1>Verify a brief, dossier, seal or disclosure</h1>
        <VerifyForm
          next={(path, { kind, signer }) =>
            kind === 'brief' && <Countersign path={path} signer={signer?.fingerprint} />
          }
        />
        <p className="muted">
          One offline page verifies a brief with nothing installed. It proves most to a buyer who gets it from
          someone other than you.{' '}
          <button type="button" className="link" onClick={() => saveVerifier.mutate({ out: pageFolder })}>
            Save the verifier page
          </button>
        </p>
        <Failure error={saveVerifier.error} />
        {saveVerifier.data && <Notice tone="good">Saved to {saveVerifier.data.file}</Notice>}
      </div>
    </div>
  )
}

function Countersign({ path, signer }: { path: string; signer: string | undefined }): ReactNode {
  const countersign = useJob('briefs.countersign')
  return (
    <>
      {countersign.isIdle && (
        <Button onClick={() => countersign.mutate({ path, signer })}>
          Countersign it as a second reviewer
        </Button>
      )}
      {countersign.isPending && <JobProgress tracked={countersign.tracked} label="Countersigning" />}
      <Failure error={countersign.error} />
      {countersign.data && <Notice tone="good">Countersigned in {countersign.data.file}</Notice>}
    </>
  )
}
