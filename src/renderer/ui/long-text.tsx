import { type ReactNode, useState } from 'react'
import { showCount } from '#shared/display.ts'

interface Props {
  text: string
  /** How many characters show at first. */
  limit: number
  children?(shown: string): ReactNode
}

/** Text that may run to megabytes. It says how much is not yet showing. */
export function LongText({
  text,
  limit,
  children = (shown) => <div className="verbatim">{shown}</div>,
}: Props): ReactNode {
  const [length, setLength] = useState(limit)
  const isCut = text.length > length * 1.2
  return (
    <div>
      {children(isCut ? `${text.slice(0, length)}…` : text)}
      {isCut && (
        <button type="button" className="link small" onClick={() => setLength(length + 200_000)}>
          Show more ({showCount(text.length - length)} characters left)
        </button>
      )}
    </div>
  )
}
