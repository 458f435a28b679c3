import { Eye, Lock } from 'lucide-react'
import type { ReactNode } from 'react'
import { useAction } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Empty } from '../../ui/empty.tsx'
import { Failure } from '../../ui/notice.tsx'

export function Masked({ suite, task }: { suite: string; task: string }): ReactNode {
  const reveal = useAction('holdouts.reveal')
  const actions = (
    <>
      <Button kind="primary" icon={Eye} onClick={() => reveal.mutate({ suite, task })}>
        Reveal this task
      </Button>
      <Button onClick={() => reveal.mutate({ suite })}>Reveal all in this suite</Button>
      <Failure error={reveal.error} />
    </>
  )
  return (
    <Empty icon={Lock} title="This is a holdout" action={actions}>
      Check who can see your screen. It stays revealed until the vault locks, and each holdout that you open
      is recorded as an exposure.
    </Empty>
  )
}
