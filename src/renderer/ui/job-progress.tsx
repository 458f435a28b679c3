import type { ReactNode } from 'react'
import type { Tracked } from '../client/jobs.ts'
import { Button } from './button.tsx'

export function JobProgress({
  tracked: { progress, cancel },
  label,
}: {
  tracked: Tracked
  label: string
}): ReactNode {
  return (
    <div className="row">
      <div className="stack tight spacer">
        <span className="muted small clip">{progress?.label ?? label}</span>
        <progress
          aria-label={label}
          {...(progress?.total ? { value: progress.done, max: progress.total } : {})}
        />
      </div>
      <Button onClick={cancel}>Cancel</Button>
    </div>
  )
}
