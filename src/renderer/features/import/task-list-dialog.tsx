import { type ReactNode, useState } from 'react'
import type { Input } from '#shared/api/index.ts'
import { readRenaming } from '#shared/text/renaming.ts'
import { addedSummary } from '#shared/text/suite-summaries.ts'
import { openSuite } from '../../app/navigation.ts'
import { inWindowWords } from '../../client/remedies.ts'
import { AreaField, SelectField, TextField } from '../../ui/field.tsx'
import { Notice } from '../../ui/notice.tsx'
import { PathField } from '../../ui/path-field.tsx'
import { PlacedMessages } from '../../ui/placed-messages.tsx'
import { JobDialog } from '../jobs/job-dialog.tsx'
import { NewSplitField, SheetField } from './option-fields.tsx'

export function TaskListDialog({
  suite: given,
  onClose,
}: {
  suite?: { id: string }
  onClose(): void
}): ReactNode {
  const [suite, setSuite] = useState(given?.id ?? '')
  const [path, setPath] = useState('')
  const [split, setSplit] = useState<'' | 'public'>('')
  const [check, setCheck] = useState<NonNullable<Input<'imports.tasks'>['check']> | ''>('')
  const [prompt, setPrompt] = useState('')
  const [repo, setRepo] = useState('')
  const [installing, setInstalling] = useState<'' | 'allowed'>('')
  const [sheet, setSheet] = useState('')
  const [headers, setHeaders] = useState('')
  const lines = headers.split('\n').filter((line) => line.trim())
  const unread = lines.find((line) => !readRenaming(line))
  return (
    <JobDialog
      title="Add a task list"
      description="A table with a prompt and a check or an expected answer on each row, or a dataset of Inspect's or promptfoo's. A mistake changes nothing."
      verb="Add"
      method="imports.tasks"
      input={{
        suite: suite.trim(),
        path,
        check: check || undefined,
        split: split || undefined,
        prompt: prompt || undefined,
        repo: repo || undefined,
        approve: installing === 'allowed',
        sheet: sheet.trim() || undefined,
        columns: Object.fromEntries(lines.map(readRenaming).filter((renaming) => renaming !== null)),
      }}
      result={(added) => (
        <>
          <Notice tone={added.warnings.length + added.notCarried.length > 0 ? 'warn' : 'good'}>
            {[addedSummary(added), ...added.warnings.map(inWindowWords)].join('\n')}
          </Notice>
          <PlacedMessages
            title="Not carried over, and left to a reviewer"
            messages={added.notCarried.map(({ task, assertion, reason }) => [
              `${task}: ${assertion}`,
              reason,
            ])}
          />
        </>
      )}
      onClose={(added) => {
        onClose()
        if (added) openSuite(added.suite, { name: 'tasks' })
      }}
    >
      <PathField
        label="File"
        kind="files"
        hint="CSV, a workbook, JSON, JSON Lines or YAML."
        autoFocus
        value={path}
        onChange={setPath}
      />
      <div className="columns">
        <TextField label="Suite" required value={suite} onChange={setSuite} />
        <NewSplitField value={split} onChange={setSplit} />
        <SelectField
          label="An answer must"
          value={check}
          onChange={setCheck}
          options={[
            ['', 'Give its target'],
            ['equals', 'Equal it as text'],
            ['contains', 'Contain its target'],
            ['judge', 'Satisfy a judge'],
          ]}
        />
      </div>
      <div className="columns">
        <TextField
          label="Prompt template"
          placeholder="From promptfoo's file"
          value={prompt}
          onChange={setPrompt}
        />
        <SheetField value={sheet} onChange={setSheet} />
      </div>
      <AreaField
        label="Other headers"
        hint="Where a column has another name, one on each line, such as Case=prompt or Gold=target."
        mistake={unread && `Write “${unread}” as HEADER=COLUMN.`}
        value={headers}
        onChange={setHeaders}
      />
      <details>
        <summary>For SWE-bench's rows</summary>
        <div className="field-pairs">
          <PathField label="Repository" required={false} value={repo} onChange={setRepo} />
          <SelectField
            label="Dependencies"
            value={installing}
            onChange={setInstalling}
            options={[
              ['', 'Install none'],
              ['allowed', 'Install, with the network'],
            ]}
          />
        </div>
      </details>
    </JobDialog>
  )
}
