import { Check } from 'lucide-react'
import type { ReactNode } from 'react'

export type SaveState = 'blank' | 'edited' | 'saving' | 'saved'

export function SaveStatus({ state }: { state: SaveState }): ReactNode {
  if (state !== 'saved') return { blank: '', edited: 'Draft', saving: 'Saving…' }[state]
  return (
    <span className="choice good">
      <Check />
      Saved
    </span>
  )
}
