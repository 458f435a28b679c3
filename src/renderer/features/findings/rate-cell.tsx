import type { ReactNode } from 'react'
import type { Interval } from '#shared/model/leaderboard.ts'
import { showRate } from '#shared/text/display.ts'

interface Props {
  rate: number
  interval?: Interval
  detail: string
  /** Read out in place of the row's and the column's headers. */
  about: string
  onOpen?(): void
}

/** A share as a bar, with its interval as a line. */
export function RateCell({ rate, interval, detail, about, onOpen }: Props): ReactNode {
  const content = (
    <>
      <span>
        <strong>{showRate(rate)}</strong> <span className="muted small">{detail}</span>
      </span>
      <svg aria-hidden="true">
        <rect className="track" width="100%" height="8" rx="2" />
        <rect className="share" width={`${rate}%`} height="8" rx="2" />
        {interval && <line x1={`${interval[0]}%`} x2={`${interval[1]}%`} y1="4" y2="4" />}
      </svg>
    </>
  )
  return onOpen ? (
    <button type="button" className="rate-cell" title={about} onClick={onOpen}>
      {content}
    </button>
  ) : (
    <div className="rate-cell">{content}</div>
  )
}
