import './welcome.css'
import type { ReactNode } from 'react'
import mark from '../../ui/mark.svg'

export function Frame({ children, footer }: { children: ReactNode; footer?: ReactNode }): ReactNode {
  return (
    <main className="welcome">
      <header>
        <img src={mark} alt="" width={44} height={44} />
        <h1>Holdfast</h1>
        <p className="muted">Judge AI models on private tasks, in an encrypted vault on this computer.</p>
      </header>
      <div className="card">{children}</div>
      {footer}
    </main>
  )
}
