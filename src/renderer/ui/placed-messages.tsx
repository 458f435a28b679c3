import type { ReactNode } from 'react'

const LISTED = 200

export function PlacedMessages({
  title,
  messages,
}: {
  title: string
  messages: [place: string, message: string][]
}): ReactNode {
  if (messages.length === 0) return null
  return (
    <section className="stack tight">
      <h3 className="wrap">{title}</h3>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region must be reachable by keyboard */}
      <ul className="findings" tabIndex={0}>
        {messages.slice(0, LISTED).map(([place, message]) => (
          <li key={place + message}>
            <div className="muted small">{place}</div>
            {message}
          </li>
        ))}
        {messages.length > LISTED && (
          <li className="muted">And {messages.length - LISTED} more, which the command line lists.</li>
        )}
      </ul>
    </section>
  )
}
