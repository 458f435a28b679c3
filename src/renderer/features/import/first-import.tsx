import { Import } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button } from '../../ui/button.tsx'
import { Empty } from '../../ui/empty.tsx'
import { openImport } from './import-store.ts'

export function FirstImport(): ReactNode {
  return (
    <Empty
      icon={Import}
      title="Bring in your first traces"
      action={
        <Button kind="primary" onClick={() => openImport()}>
          Import traces…
        </Button>
      }
    >
      Drop files or folders anywhere in this window: Inspect logs, SWE-agent trajectories, SWE-bench results,
      or a table with a task and a model in each row.
    </Empty>
  )
}
