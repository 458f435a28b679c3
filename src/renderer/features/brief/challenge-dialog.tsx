import { type ReactNode, useState } from 'react'
import { answerSummary } from '#shared/text/verification-summary.ts'
import { TextField } from '../../ui/field.tsx'
import { Notice } from '../../ui/notice.tsx'
import { PathField, useChosenPath } from '../../ui/path-field.tsx'
import { JobDialog } from '../jobs/job-dialog.tsx'

interface Props {
  suite: string
  number: number
  onClose(): void
}

export function ChallengeDialog({ suite, number, onClose }: Props): ReactNode {
  const [fields, setFields] = useState({ name: '', model: '', to: '', recipient: '' })
  const [withImportedNotes, setWithImportedNotes] = useState(false)
  const [withEarlierFixes, setWithEarlierFixes] = useState(false)
  const [out, setOut] = useChosenPath(
    `${fields.name.replace(/[^\w-]+/g, '').slice(0, 40) || 'challenge'}.answer.age`,
  )
  const field = (name: keyof typeof fields): { value: string; onChange(value: string): void } => ({
    value: fields[name],
    onChange: (value) => setFields({ ...fields, [name]: value }),
  })
  return (
    <JobDialog
      title={`Answer a challenge to brief ${number}`}
      description="The buyer gets the whole task with its proof, and its traces' outputs, patches, test logs and ledgers. For a holdout that is an exposure, and proposes its retirement."
      verb="Disclose"
      method="challenges.answer"
      input={{
        suite,
        number,
        ...fields,
        model: fields.model.trim() || undefined,
        withImportedNotes,
        withEarlierFixes,
        out,
      }}
      result={(answered) => (
        <Notice tone={answered.sealed ? 'good' : 'warn'}>{answerSummary(answered)}</Notice>
      )}
      onClose={onClose}
    >
      <div className="columns">
        <TextField required label="Disputed handle or digest" placeholder="H-…" {...field('name')} />
        <TextField label="Only this model" placeholder="All" {...field('model')} />
      </div>
      <TextField required label="Buyer" {...field('to')} />
      <TextField
        required
        label="Buyer's public key"
        placeholder="age1…"
        hint={'They make one on Holdfast\'s first screen, with "holdfast challenge key", or with age-keygen.'}
        {...field('recipient')}
      />
      <label className="choice">
        <input
          type="checkbox"
          checked={withImportedNotes}
          onChange={(event) => setWithImportedNotes(event.target.checked)}
        />
        Also send the notes and metadata that came with imported traces
      </label>
      <label className="choice">
        <input
          type="checkbox"
          checked={withEarlierFixes}
          onChange={(event) => setWithEarlierFixes(event.target.checked)}
        />
        Also expose the holdouts whose fixes the task's snapshot holds
      </label>
      <PathField kind="new" label="Save as" value={out} onChange={setOut} />
    </JobDialog>
  )
}
