import { type UseMutationResult, type UseQueryResult, useMutation, useQuery } from '@tanstack/react-query'
import { useEffect, useRef, useState } from 'react'
import type { Progress } from '#shared/api/events.ts'
import type { Input, MethodName, Output } from '#shared/api/index.ts'
import { call, subscribe } from './core.ts'
import { queries } from './queries.ts'

export interface Tracked {
  progress: Progress | null
  /** Whether an event is about the latest job. */
  owns(job: string): boolean
  cancel(): void
}

function cancelJob(job: string): void {
  call('jobs.cancel', { job }).catch(() => {})
}

/** Each start gets an id of its own, so that a late cancel can't hit the job that replaced its target. */
function useTracking(): Tracked & { begin(): string } {
  const latest = useRef('')
  const [progress, setProgress] = useState<Progress | null>(null)
  const [owns] = useState(() => (job: string) => job === latest.current)
  useEffect(
    () => subscribe((event) => event.type === 'job.progress' && owns(event.job) && setProgress(event)),
    [owns],
  )
  return {
    progress,
    owns,
    cancel: () => cancelJob(latest.current),
    begin() {
      setProgress(null)
      latest.current = crypto.randomUUID()
      return latest.current
    },
  }
}

/** Long work that the user starts. */
export function useJob<M extends MethodName>(
  method: M,
): UseMutationResult<Output<M>, Error, Input<M>> & { tracked: Tracked } {
  const tracked = useTracking()
  const action = useMutation({
    mutationFn: (input: Input<M>) => call(method, { ...input, job: tracked.begin() }),
    onSettled: () => void queries.invalidateQueries(),
  })
  return { ...action, tracked }
}

/** Long work that a screen needs. It is cancelled when the screen is left. */
export function useJobCall<M extends MethodName>(
  method: M,
  input: Input<M>,
): UseQueryResult<Output<M>> & { tracked: Tracked } {
  const tracked = useTracking()
  const query = useQuery({
    queryKey: [method, input],
    gcTime: 0,
    queryFn({ signal }) {
      const job = tracked.begin()
      signal.addEventListener('abort', () => cancelJob(job))
      return call(method, { ...input, job })
    },
  })
  return { ...query, tracked }
}
