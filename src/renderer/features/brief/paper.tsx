import { type ReactNode, useLayoutEffect, useRef } from 'react'
/** The buyer's own page, in a shadow root that keeps its styles and the app's apart. */
export function Paper({ html }: { html: string }): ReactNode {
  const host = useRef<HTMLDivElement>(null)
  useLayoutEffect(() => {
    const root = host.current?.shadowRoot ?? host.current?.attachShadow({ mode: 'open' })
    if (root) root.innerHTML = html
  }, [html])
  return <div ref={host} />
}
