import { type ReactNode, useState } from 'react'
import { PathField, useSuggestedPath } from '../../ui/path-field.tsx'

/** Where a file goes, and the field that changes it. */
export function useDestination(): { out: string; field: ReactNode } {
  // It ends in a separator, so it is taken for a folder even before it exists.
  const suggested = useSuggestedPath('')
  const [typed, setTyped] = useState<string | null>(null)
  const out = typed ?? suggested
  return {
    out,
    field: (
      <PathField label="Save in" hint="A folder, or a new file's name." value={out} onChange={setTyped} />
    ),
  }
}
