import { create } from 'zustand'
import type { Input } from '#shared/api/index.ts'
import { call } from '../../client/core.ts'
import { queries } from '../../client/queries.ts'

interface Execution {
  /** The run on screen; without one, the newest. */
  chosen: number | null
  /** Runs that this window has started and that haven't answered yet. */
  started: number[]
  error: Error | null
}

export const useExecution = create<Execution>(() => ({ chosen: null, started: [], error: null }))

/** A run outlives the screen that started it, so its call is held here and not in a component. */
export async function execute(input: Input<'runs.execute'>): Promise<void> {
  useExecution.setState(({ started }) => ({
    chosen: input.run,
    started: [...started, input.run],
    error: null,
  }))
  void queries.invalidateQueries({ queryKey: ['runs.list'] })
  const error = await call('runs.execute', input).then(
    () => null,
    (failure: Error) => failure,
  )
  useExecution.setState(({ started }) => ({ started: started.filter((run) => run !== input.run), error }))
  await queries.invalidateQueries()
}
