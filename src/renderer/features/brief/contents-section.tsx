import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { BriefDraft } from '#shared/api/briefs.ts'
import { go } from '../../app/navigation.ts'
import { useCall } from '../../client/queries.ts'
import { Advanced } from '../../ui/advanced.tsx'
import { Button } from '../../ui/button.tsx'
import { NumberField, SelectField, TextField } from '../../ui/field.tsx'
import { Notice } from '../../ui/notice.tsx'

interface Props {
  draft: BriefDraft
  models: string[]
  warnings: string[]
  onEdit(change: Partial<BriefDraft>): void
  children: ReactNode
}

/** What the author chooses, apart from their prose. */
export function ContentsSection({ draft, models, warnings, onEdit, children }: Props): ReactNode {
  const members = useCall('team.roster', {}).data ?? []
  const names = new Map(Object.entries(draft.names))
  return (
    <>
      <div className="section stack">
        <div className="row">
          <h2 className="spacer">What to call each model</h2>
          {children}
        </div>
        {[...new Set([...models, ...[...names.keys()].filter((model) => names.get(model))])].map((model) => (
          <TextField
            key={model}
            label={model}
            placeholder="The same"
            maxLength={100}
            value={names.get(model) ?? ''}
            onChange={(name) => onEdit({ names: { ...draft.names, [model]: name } })}
          />
        ))}
        <NumberField
          label="The buyer's tasks a month, to show the cost of"
          initial={draft.volume}
          onChange={(volume) =>
            onEdit({ volume: volume && volume >= 1 ? Math.min(1e12, Math.round(volume)) : null })
          }
        />
      </div>
      <div className="section stack">
        <h2>Examples</h2>
        {draft.examples.length === 0 && (
          <p className="muted">
            Open two or three traces of public tasks, and tick “Use as an example in the brief”.
          </p>
        )}
        {draft.examples.map((traceId) => (
          <div key={traceId} className="row">
            <button type="button" className="link clip spacer" onClick={() => go({ name: 'trace', traceId })}>
              {traceId}
            </button>
            <Button
              kind="quiet"
              icon={X}
              aria-label={`Drop the example ${traceId}`}
              onClick={() => onEdit({ examples: draft.examples.filter((each) => each !== traceId) })}
            />
          </div>
        ))}
        {warnings.length > 0 && <Notice tone="warn">{warnings.join('\n')}</Notice>}
        {members.length > 0 && (
          <Advanced isUsed={draft.countersigner !== ''}>
            <SelectField<string>
              label="Second reviewer, who will countersign"
              value={draft.countersigner}
              options={[['', 'Nobody'], ...members.map(({ name }) => [name, name] as const)]}
              onChange={(countersigner) => onEdit({ countersigner })}
            />
          </Advanced>
        )}
      </div>
    </>
  )
}
