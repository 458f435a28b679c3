import type { ReactNode } from 'react'
import type { BriefDraft } from '#shared/api/briefs.ts'
import { PROSE_LABELS, type ProseField } from '#shared/text/brief-prose.ts'
import { AreaField, TextField } from '../../ui/field.tsx'
import { Failure } from '../../ui/notice.tsx'

interface Props {
  draft: BriefDraft
  error: Error | null
  onEdit(change: Partial<BriefDraft>): void
}

export function ProseSection({ draft, error, onEdit }: Props): ReactNode {
  const field = (name: ProseField): { label: string; value: string; onChange(text: string): void } => ({
    label: PROSE_LABELS[name],
    value: draft[name],
    onChange: (text) => onEdit({ [name]: text }),
  })
  return (
    <div className="section stack">
      <Failure error={error} />
      <TextField {...field('client')} placeholder="The client's name" />
      <TextField {...field('question')} placeholder="Which of these models should you buy?" />
      <AreaField
        {...field('summary')}
        className="paragraphs"
        placeholder="What you make of the results. It is saved as you type."
      />
      <AreaField {...field('nextStep')} placeholder="Yours replaces the one in the preview." />
      <AreaField {...field('limits')} />
      <TextField {...field('contact')} />
    </div>
  )
}
