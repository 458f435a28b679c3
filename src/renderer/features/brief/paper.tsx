import { type ReactNode, useLayoutEffect, useRef } from 'react'
import type { BriefDraft } from '#shared/api/briefs.ts'
import type { ProseField } from '#shared/text/brief-prose.ts'

/** The buyer's own page, in a shadow root that keeps its styles and the app's apart. `prose` shows as it is typed. */
export function Paper({ html, prose }: { html: string; prose: BriefDraft | null }): ReactNode {
  const host = useRef<HTMLDivElement>(null)
  const drawn = useRef('')
  useLayoutEffect(() => {
    const root = host.current?.shadowRoot ?? host.current?.attachShadow({ mode: 'open' })
    if (!root) return
    if (drawn.current !== html) root.innerHTML = html
    drawn.current = html
    for (const slot of prose ? root.querySelectorAll<HTMLElement>('[data-prose]') : []) {
      const text = prose?.[slot.dataset.prose as ProseField].trim() ?? ''
      if (slot.textContent === text) continue
      slot.textContent = text
      slot.scrollIntoView({ block: 'nearest' })
    }
  }, [html, prose])
  return <div ref={host} />
}
