import { ListFilter } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Selection } from '#shared/api/comparisons.ts'
import { Button } from '../../ui/button.tsx'
import { SelectionDialog } from './selection-dialog.tsx'

export function SelectionButton({ suite, only }: { suite: string; only: Selection }): ReactNode {
  const [isOpen, setOpen] = useState(false)
  return (
    <>
      <Button icon={ListFilter} onClick={() => setOpen(true)}>
        {Object.keys(only).length > 0 ? 'Change the comparison' : 'Choose the comparison'}
      </Button>
      {isOpen && <SelectionDialog suite={suite} saved={only} onClose={() => setOpen(false)} />}
    </>
  )
}
