import type { ReactNode } from 'react'

interface Props {
  title: string
  hint?: ReactNode
  action?: ReactNode
  /** For a table or list that runs to the card's edges. */
  flush?: boolean
  children: ReactNode
}

export function Card({ title, hint, action, flush, children }: Props): ReactNode {
  return (
    <section className="card" aria-label={title}>
      <header>
        <h2>{title}</h2>
        <span className="muted small spacer">{hint}</span>
        {action}
      </header>
      {flush ? children : <div className="section stack">{children}</div>}
    </section>
  )
}
