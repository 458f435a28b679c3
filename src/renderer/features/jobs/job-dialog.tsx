import type { ReactNode } from 'react'
import type { Input, MethodName, Output } from '#shared/api/index.ts'
import { useJob } from '../../client/jobs.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { Form } from '../../ui/field.tsx'
import { JobProgress } from '../../ui/job-progress.tsx'
import { FailureOrLeaks } from '../holdouts/leaks.tsx'

interface Props<M extends MethodName> {
  title: string
  description: string
  /** The label of the button that starts it. */
  verb: string
  method: M
  input: Input<M>
  /** The fields that fill `input`. */
  children?: ReactNode
  result(output: Output<M>): ReactNode
  onClose(output: Output<M> | undefined): void
}

/** Asks, runs long work with progress and cancel, and shows how it went. */
export function JobDialog<M extends MethodName>({
  title,
  description,
  verb,
  method,
  input,
  children,
  result,
  onClose,
}: Props<M>): ReactNode {
  const job = useJob(method)
  const close = (): void => onClose(job.data)
  return (
    <Dialog title={title} description={description} busy={job.isPending} onClose={close}>
      {job.isSuccess ? (
        <>
          {result(job.data)}
          <div className="row end">
            <Button kind="primary" autoFocus onClick={close}>
              Done
            </Button>
          </div>
        </>
      ) : (
        <Form onSubmit={() => job.mutate(input)}>
          {children}
          <FailureOrLeaks error={job.error} />
          {job.isPending ? (
            <JobProgress tracked={job.tracked} label={title} />
          ) : (
            <div className="row end">
              <Button type="submit" kind="primary">
                {verb}
              </Button>
            </div>
          )}
        </Form>
      )}
    </Dialog>
  )
}
