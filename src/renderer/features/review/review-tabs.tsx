import type { ReactNode } from 'react'
import { go, useNavigation } from '../../app/navigation.ts'

const TABS = [
  ['queues', 'Queues'],
  ['findings', 'Findings'],
  ['agreement', 'Agreement'],
  ['packs', 'Team'],
] as const

export function ReviewTabs({ hasSuite, children }: { hasSuite: boolean; children: ReactNode }): ReactNode {
  const current = useNavigation((navigation) => navigation.screen.name)
  if (!hasSuite) return children
  return (
    <div className="with-bar">
      <nav aria-label="Review" className="tab-list sub-tabs">
        {TABS.map(([name, label]) => (
          <button
            key={name}
            type="button"
            className="tab"
            aria-current={name === current ? 'page' : undefined}
            onClick={() => go({ name })}
          >
            {label}
          </button>
        ))}
      </nav>
      {children}
    </div>
  )
}
