import { type ReactNode, useState } from 'react'
import type { Exported } from '#shared/api/exports.ts'
import type { TraceFilter } from '#shared/api/traces.ts'
import { exportSummary } from '#shared/text/export-summary.ts'
import { SelectField, TextField } from '../../ui/field.tsx'
import { Notice } from '../../ui/notice.tsx'
import { PathField, useChosenPath } from '../../ui/path-field.tsx'
import { PlacedMessages } from '../../ui/placed-messages.tsx'
import { JobDialog } from '../jobs/job-dialog.tsx'

const KINDS = {
  csv: ['Traces, as CSV', 'traces.csv'],
  jsonl: ['Traces, as JSON Lines', 'traces.jsonl'],
  atif: ['Traces, as ATIF trajectories', 'atif'],
  leaderboard: ['The leaderboard, as CSV', 'leaderboard.csv'],
  folder: ['Tasks, as a suite folder', 'suite'],
  harbor: ['Tasks, to run in Harbor', 'harbor'],
  inspect: ['Tasks, to run in Inspect', 'inspect'],
  workspaces: ["Prompts and workspaces, for a vendor's own agent", 'workspaces'],
} as const
type Kind = keyof typeof KINDS

interface Props {
  suite: string
  /** Narrows an export of traces. */
  filter: TraceFilter
  onClose(): void
}

export function ExportDialog({ suite, filter, onClose }: Props): ReactNode {
  const [kind, setKind] = useState<Kind>('csv')
  const [includeHoldouts, setIncludeHoldouts] = useState(false)
  const [withAttachments, setWithAttachments] = useState(false)
  const [to, setTo] = useState('')
  const [out, setOut] = useChosenPath(`${suite}-${KINDS[kind][1]}`)
  const isTraces = kind === 'csv' || kind === 'jsonl' || kind === 'atif'
  const noun = isTraces ? 'trace' : kind === 'leaderboard' ? 'model' : 'task'
  const consent = includeHoldouts ? { includeHoldouts, to } : {}
  const isFiltered = isTraces && Object.values(filter).some((value) => value !== undefined)
  return (
    <JobDialog
      title="Export"
      description="What is written is not encrypted. Traces come with their grades and notes, internal ones too."
      verb="Export"
      method={isTraces ? 'exports.traces' : kind === 'leaderboard' ? 'exports.leaderboard' : 'exports.tasks'}
      input={
        kind === 'leaderboard'
          ? { suite, out }
          : { suite, out, format: kind, ...consent, ...(isTraces && { filter, withAttachments }) }
      }
      result={(exported) => <Result exported={exported} noun={noun} />}
      onClose={onClose}
    >
      <SelectField
        label="What"
        hint={isFiltered ? 'Only the traces that the filters show.' : undefined}
        value={kind}
        onChange={setKind}
        options={Object.entries(KINDS).map(([value, [label]]) => [value as Kind, label])}
      />
      <PathField kind="new" label="Save as" value={out} onChange={setOut} />
      {isTraces && (
        <label className="row">
          <input
            type="checkbox"
            checked={withAttachments}
            onChange={({ target }) => setWithAttachments(target.checked)}
          />
          Include the images on notes, which nothing checks for secrets
        </label>
      )}
      {kind !== 'leaderboard' && (
        <label className="row">
          <input
            type="checkbox"
            checked={includeHoldouts}
            onChange={({ target }) => setIncludeHoldouts(target.checked)}
          />
          Include holdouts
        </label>
      )}
      {kind !== 'leaderboard' && includeHoldouts && (
        <TextField
          label="Recipient"
          required
          hint="Each holdout is recorded as exposed to them."
          value={to}
          onChange={setTo}
        />
      )}
    </JobDialog>
  )
}

function Result({
  exported,
  noun,
}: {
  exported: Exported
  noun: Parameters<typeof exportSummary>[1]
}): ReactNode {
  const { leftOut, withheld } = exported
  return (
    <>
      <Notice tone={leftOut.length + withheld.length > 0 ? 'warn' : 'good'}>
        {exportSummary(exported, noun)}
      </Notice>
      <PlacedMessages title="Left out" messages={leftOut.map(({ task, reason }) => [task, reason])} />
      <PlacedMessages
        title="Withheld"
        messages={withheld.map(({ task, secret, fix }) => [`The ${secret} of ${task}`, fix])}
      />
    </>
  )
}
