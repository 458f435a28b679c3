import type { ReactNode } from 'react'
import type { Screen } from '#shared/api/places.ts'
import { go } from './navigation.ts'
import { hasTab, type Section } from './sections.ts'
/** Puts a section's tabs over its screen, where it has several. */
export function SubTabs({
  sections,
  current,
  children,
}: {
  sections: Section[]
  current: Screen['name']
  children: ReactNode
}): ReactNode {
  const section = sections.find((each) => hasTab(each, current))
  if (!section || section.tabs.length === 1) return children
  return (
    <div className="with-bar">
      <nav aria-label={section.label} className="tab-list sub-tabs">
        {section.tabs.map(([name, label]) => (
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
