import { type ReactNode, useState } from 'react'
import { showCount } from '#shared/text/display.ts'

interface Props {
  text: string
  /** How many characters show at first. */
  limit: number
  /** Shows it all, as when something in it is pointed at. */
  whole?: boolean
  children?(shown: string): ReactNode
}

/** Text that may run to megabytes. It says how much is not yet showing. */
export function LongText({
  text,
  limit,
  whole,
  children = (shown) => <div className="verbatim">{shown}</div>,
}: Props): ReactNode {
  const [length, setLength] = useState(limit)
  // A line break takes the room of many characters.
  const fitting = text
    .slice(0, length)
    .split('\n', Math.ceil(length / 70))
    .join('\n').length
  const isCut = !whole && text.length > fitting * 1.2
  return (
    <div>
      {children(isCut ? `${text.slice(0, fitting).trimEnd()}…` : text)}
      {isCut && (
        <button type="button" className="link small" onClick={() => setLength(length + 500_000)}>
          Show more ({showCount(text.length - fitting)} characters left)
        </button>
      )}
    </div>
  )
}
