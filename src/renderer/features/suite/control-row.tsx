import { Check, X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { type Control, type Culprits, controlState } from '#shared/model/controls.ts'
import { counted, showCount } from '#shared/text/display.ts'
import { go } from '../../app/navigation.ts'
export function ControlRow({
  title,
  control,
  action,
  isAdvice,
}: {
  title: string
  control: Omit<Control, 'name'>
  action: ReactNode
  isAdvice?: boolean
}): ReactNode {
  const { met, applies, summary, mend, culprits } = control
  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset is for a form's inputs
    <div className="control" role="group" aria-label={title}>
      <h3>{title}</h3>
      <span className={`badge ${applies ? (met ? 'good' : 'warn') : ''}`}>
        {applies && (met ? <Check /> : !isAdvice && <X />)}
        {isAdvice && !met ? 'Worth a look' : controlState(control)}
      </span>
      <div className="stack tight">
        <p className={met ? 'muted' : undefined}>
          {summary} <strong>{mend}</strong>
        </p>
        <div className="culprits">
          {culprits.map((each) => (
            <CulpritList key={each.what} {...each} />
          ))}
        </div>
      </div>
      {!met && action}
    </div>
  )
}

function CulpritList({ what, kind, ids, unlisted = 0 }: Culprits): ReactNode {
  const [isOpen, setOpen] = useState(false)
  const open = (id: string): void =>
    go(kind === 'task' ? { name: 'task', task: id, tab: 'audit' } : { name: 'trace', traceId: id })
  return (
    <details className="small" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="muted wrap">
        {what}: {counted(ids.length + unlisted, kind)}
      </summary>
      {isOpen && (
        <div className="spread">
          {ids.map((id) => (
            <button key={id} type="button" className="link wrap" onClick={() => open(id)}>
              {id}
            </button>
          ))}
          {unlisted > 0 && (
            <span className="muted">And {showCount(unlisted)} more, which the command line lists.</span>
          )}
        </div>
      )}
    </details>
  )
}
