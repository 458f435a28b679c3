import type { ReactNode } from 'react'
import type { Exposure } from '#shared/api/tasks.ts'
import { counted, showTime } from '#shared/text/display.ts'

export function ExposureList({ exposures }: { exposures: Exposure[] }): ReactNode {
  if (exposures.length === 0) return <p className="muted">Nobody has seen it since it entered the vault.</p>
  return exposures.map(({ recipient, reason, count, lastAt }) => (
    <div key={recipient + reason} className="wrap">
      <strong>{recipient}</strong>
      <p className="muted small">
        {reason}, {counted(count, 'time')}; last on {showTime(lastAt)}
      </p>
    </div>
  ))
}
