import { type ReactNode, useState } from 'react'
/** What few people need waits behind one word, until it is in use. */
export function Advanced({ isUsed = false, children }: { isUsed?: boolean; children: ReactNode }): ReactNode {
  const [wasUsed] = useState(isUsed)
  if (wasUsed) return children
  return (
    <details className="advanced">
      <summary>Advanced</summary>
      <div className="stack loose">{children}</div>
    </details>
  )
}
