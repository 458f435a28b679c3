import type { ReactNode } from 'react'
import { type Keystroke, useKeyName } from '../app/keys.ts'

/** A key printed on a control. It is drawn by CSS, which keeps it out of the control's name. */
export function Key({ stroke }: { stroke: Keystroke }): ReactNode {
  return <kbd aria-hidden data-key={useKeyName()(stroke)} />
}
