import './playback.css'
import type { ReactNode } from 'react'

export function Panel({
  title,
  wide,
  children,
}: {
  title: string
  wide?: boolean
  children: ReactNode
}): ReactNode {
  return (
    <div className={`playback-panel ${wide ? 'wide' : ''}`}>
      <h3 className="clip">{title}</h3>
      {children}
    </div>
  )
}
