import { counted } from './display.ts'

export const UNCOUNTED = 'Left out of every score, as retired or leaked'

export function uncountedCaveats(tasks: number): string[] {
  return tasks > 0 ? [`${UNCOUNTED}: ${counted(tasks, 'task')}.`] : []
}
