import type { ReactNode, Ref } from 'react'

export function ScrollRegion({
  label,
  children,
  ref,
}: {
  label: string
  children: ReactNode
  ref?: Ref<HTMLElement>
}): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region must be reachable by keyboard
    <section ref={ref} className="scroll" aria-label={label} tabIndex={0}>
      {children}
    </section>
  )
}
