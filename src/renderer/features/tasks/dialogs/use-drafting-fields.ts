import { useState } from 'react'
import type { TextProps } from '../../../ui/field.tsx'

/** The fields of a form whose job may ask for an approval. An approval is for what was shown, so an edit forgets the request. */
export function useDraftingFields<Name extends string>(
  initial: Record<Name, string>,
  job: { isPending: boolean; reset(): void },
): [typed: Record<Name, string>, field: (name: Name) => Pick<TextProps, 'value' | 'onChange'>] {
  const [typed, setTyped] = useState(initial)
  return [
    typed,
    (name) => ({
      value: typed[name],
      onChange(value) {
        setTyped({ ...typed, [name]: value })
        if (!job.isPending) job.reset()
      },
    }),
  ]
}
