import { type UseMutationResult, type UseQueryResult, useMutation, useQuery } from '@tanstack/react-query'
import { useEffect, useState } from 'react'
import type { Input, MethodName, Output } from '#shared/api/index.ts'
import type { Progress } from '#shared/events.ts'
import { call, subscribe } from './core.ts'
import { queries } from './queries.ts'

export interface Tracked {
  job: string
  progress: Progress | null
  cancel(): void
}

function useTracking(): Tracked & { reset(): void } {
  const [job] = useState(() => crypto.randomUUID())
  const [progress, setProgress] = useState<Progress | null>(null)
  useEffect(
    () => subscribe((event) => event.type === 'job.progress' && event.job === job && setProgress(event)),
    [job],
  )
  return { job, progress, cancel: () => void call('jobs.cancel', { job }), reset: () => setProgress(null) }
}

/** Long work that the user starts. */
export function useJob<M extends MethodName>(
  method: M,
): UseMutationResult<Output<M>, Error, Input<M>> & { tracked: Tracked } {
  const tracked = useTracking()
  const action = useMutation({
    mutationFn: (input: Input<M>) => call(method, { ...input, job: tracked.job }),
    onMutate: tracked.reset,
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
      signal.addEventListener('abort', tracked.cancel)
      return call(method, { ...input, job: tracked.job })
    },
  })
  return { ...query, tracked }
}
