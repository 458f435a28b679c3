import type { ReactNode } from 'react'
import type { BriefDraft } from '#shared/api/briefs.ts'
import { PROSE_LABELS } from '#shared/text/brief-prose.ts'
import { useCall } from '../../client/queries.ts'
import { AreaField, SelectField, TextField } from '../../ui/field.tsx'
import { Failure } from '../../ui/notice.tsx'

interface Props {
  draft: BriefDraft
  isSaved: boolean
  error: Error | null
  onEdit(change: Partial<BriefDraft>): void
}

export function ProseSection({ draft, isSaved, error, onEdit }: Props): ReactNode {
  const members = useCall('team.roster', {}).data ?? []
  const field = (
    name: keyof typeof PROSE_LABELS,
  ): { label: string; value: string; onChange(text: string): void } => ({
    label: PROSE_LABELS[name],
    value: draft[name],
    onChange: (text) => onEdit({ [name]: text }),
  })
  return (
    <div className="section stack">
      <h2>Your words</h2>
      <p className="muted">
        They {isSaved ? 'are saved as you type, and' : "start as the superseded brief's, and are"} set apart
        from the figures, which can't be edited.
      </p>
      <Failure error={error} />
      <TextField {...field('client')} />
      <AreaField {...field('summary')} />
      <AreaField {...field('nextStep')} />
      <AreaField {...field('limits')} />
      <TextField {...field('contact')} />
      {members.length > 0 && (
        <SelectField<string>
          label="Second reviewer, who will countersign"
          value={draft.countersigner}
          options={[['', 'Nobody'], ...members.map(({ name }) => [name, name] as const)]}
          onChange={(countersigner) => onEdit({ countersigner })}
        />
      )}
    </div>
  )
}
