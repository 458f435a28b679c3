import { useMutation } from '@tanstack/react-query'
import { Eye, Lock } from 'lucide-react'
import type { ReactNode } from 'react'
import { call } from '../../client/core.ts'
import { queries } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Empty } from '../../ui/empty.tsx'
import { Failure } from '../../ui/notice.tsx'

export function HiddenHoldout({ suite }: { suite: string }): ReactNode {
  const reveal = useMutation({
    mutationFn: () => call('holdouts.reveal', { suite }),
    onSuccess: () => queries.resetQueries({ queryKey: ['queues.trace'] }),
  })
  const actions = (
    <>
      <Button kind="primary" icon={Eye} autoFocus onClick={() => reveal.mutate()}>
        Reveal this suite's holdouts
      </Button>
      <Failure error={reveal.error} />
    </>
  )
  return (
    <Empty icon={Lock} title="This is a holdout" action={actions}>
      Check who can see your screen. They stay revealed until the vault locks, and each holdout that the desk
      loads is recorded as an exposure. A blind queue stays blind.
    </Empty>
  )
}
