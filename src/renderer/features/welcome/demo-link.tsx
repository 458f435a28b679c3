import type { ReactNode } from 'react'
import { useAction } from '../../client/queries.ts'
import { Failure } from '../../ui/notice.tsx'
import { useSuggestedPath } from '../../ui/path-field.tsx'

export function DemoLink(): ReactNode {
  const vault = useSuggestedPath('demo')
  const open = useAction('vault.openDemo')
  return (
    <footer className="stack">
      <button type="button" className="link" disabled={open.isPending} onClick={() => open.mutate({ vault })}>
        {open.isPending ? 'Opening the demo…' : 'Or look around a demo, with no passphrase'}
      </button>
      <Failure error={open.error} />
    </footer>
  )
}
