import { type ReactNode, useEffect, useState } from 'react'
import type { ImportPreview } from '#shared/api/imports.ts'
import type { Params } from '#shared/api/index.ts'
import { COLUMN_MEANINGS, type ColumnChoice, RESULT_COLUMNS } from '#shared/model/results-table.ts'
import { counted, showCount, showScore, UNKNOWN } from '#shared/text/display.ts'
import { previewSummary } from '#shared/text/import-summary.ts'
import { useJobCall } from '../../client/jobs.ts'
import { inWindowWords } from '../../client/remedies.ts'
import { ResultBadge } from '../../ui/badges.tsx'
import { SelectField } from '../../ui/field.tsx'
import { Failure } from '../../ui/notice.tsx'
import { PlacedMessages } from '../../ui/placed-messages.tsx'
import type { Selection } from './import-store.ts'
import type { ImportOptions } from './option-fields.tsx'
import { filesOf, useUploads } from './use-uploads.ts'

export type Mapping = Pick<Params<'imports.run'>, 'columns' | 'mergeModels'>

interface MappingProps {
  /** The models that the suite already has. */
  known: string[]
  mapping: Mapping
  onMapping(mapping: Mapping): void
}

const TYPING_PAUSE_MS = 300
const CHOICES = RESULT_COLUMNS.map((column) => [column, COLUMN_MEANINGS[column]] as const).sort((a, b) =>
  a[1].localeCompare(b[1]),
)

/** What the import would bring, read again whenever an option changes. */
export function Preview({
  selection,
  options,
  onQuestion,
  ...mapping
}: {
  selection: Selection
  options: ImportOptions /** Called when the files leave something unsaid that an option settles. */
  onQuestion(isAsked: true): void
} & MappingProps): ReactNode {
  const [settled, setSettled] = useState(JSON.stringify(options))
  const typed = JSON.stringify(options)
  useEffect(() => {
    const timer = setTimeout(() => setSettled(typed), TYPING_PAUSE_MS)
    return () => clearTimeout(timer)
  }, [typed])
  const { data, error, isFetching, tracked } = useJobCall('imports.preview', {
    ...JSON.parse(settled),
    ...filesOf(selection),
  })
  useUploads(selection, tracked)
  // The last answer stays while the next is read, so that a control doesn't vanish under the pointer.
  const [shown, setShown] = useState(data)
  if (data && data !== shown) setShown(data)
  const isAsked = [...(shown?.rejected ?? []), ...(shown?.warnings ?? [])].some(({ remedy }) =>
    /^(choose-|name-(run-)?model|fill-in-model)/.test(remedy?.code ?? ''),
  )
  useEffect(() => {
    if (isAsked) onQuestion(true)
  }, [isAsked, onQuestion])
  return (
    <section className="import-preview stack" aria-label="Preview" aria-busy={isFetching}>
      <div className="row">
        <h3 className="spacer">Preview</h3>
        <span className="muted small" role="status">
          {isFetching ? 'Reading…' : 'Nothing is stored yet'}
        </span>
      </div>
      <Failure error={error} />
      {shown && !error && <Contents preview={shown} {...mapping} />}
    </section>
  )
}

function Contents({ preview, ...mapping }: { preview: ImportPreview } & MappingProps): ReactNode {
  return (
    <>
      <p className="summary wrap">{previewSummary(preview)}</p>
      {preview.first.length > 0 && <FirstTraces first={preview.first} />}
      <Columns preview={preview} {...mapping} />
      <Models preview={preview} {...mapping} />
      <PlacedMessages
        title="Would be rejected"
        messages={preview.rejected.map(({ file, where, reason, remedy }) => [
          `${file}, ${where}`,
          inWindowWords({ message: reason, remedy }),
        ])}
      />
      <PlacedMessages
        title="Warnings"
        messages={preview.warnings.map((warning) => [warning.file, inWindowWords(warning)])}
      />
    </>
  )
}

function FirstTraces({ first }: Pick<ImportPreview, 'first'>): ReactNode {
  return (
    <table className="table" aria-label="The first traces">
      <thead>
        <tr>
          <th>Task</th>
          <th>Model</th>
          <th style={{ width: 124 }}>Result</th>
          <th className="figure" style={{ width: 72 }}>
            Score
          </th>
          <th className="figure" style={{ width: 80 }}>
            Steps
          </th>
        </tr>
      </thead>
      <tbody>
        {first.map(({ task, model, result, score, steps }, index) => (
          <tr key={index}>
            <td className="clip" title={task}>
              {task}
            </td>
            <td className="clip" title={model ?? undefined}>
              {model ?? UNKNOWN}
            </td>
            <td>
              <ResultBadge result={result} />
            </td>
            <td className="figure">{showScore(score)}</td>
            <td className="figure">{showCount(steps)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  )
}

function Columns({ preview, mapping, onMapping }: { preview: ImportPreview } & MappingProps): ReactNode {
  const headers = [...new Set([...Object.keys(mapping.columns), ...preview.unknownColumns])]
    .filter((header) => !header.endsWith(' in the file'))
    .sort()
  const [wasResults] = useState(new Set<string>())
  for (const [header, guess] of Object.entries(preview.guessedColumns))
    if (guess === 'results') wasResults.add(header)
  if (headers.length === 0) return null
  return (
    <details open>
      <summary>What {headers.length === 1 ? 'this column holds' : 'these columns hold'}</summary>
      <div className="mappings">
        {headers.map((header) => {
          const guess = Object.hasOwn(preview.guessedColumns, header)
            ? preview.guessedColumns[header]
            : undefined
          const chosen = Object.hasOwn(mapping.columns, header) ? mapping.columns[header] : undefined
          return (
            <SelectField<ColumnChoice | 'results'>
              key={header}
              label={header}
              value={chosen ?? guess ?? 'metadata'}
              options={[
                ['metadata', 'Keep as an extra detail'],
                ...(guess === 'results' || (chosen === 'metadata' && wasResults.has(header))
                  ? [['results', 'This model’s results'] as const]
                  : []),
                ...CHOICES,
              ]}
              onChange={(column) =>
                onMapping({
                  ...mapping,
                  columns: withEntry(mapping.columns, header, column === 'results' ? '' : column),
                })
              }
            />
          )
        })}
      </div>
    </details>
  )
}

function Models({
  preview: { models },
  known,
  mapping,
  onMapping,
}: { preview: ImportPreview } & MappingProps): ReactNode {
  const names = [...new Set([...known, ...models.map(({ model }) => model)])]
  const alike = models.filter(({ like }) => like).length
  if (models.length === 0 || names.length < 2) return null
  return (
    <details open={alike > 0}>
      <summary>
        {counted(models.length, 'model')}
        {alike > 0 && `, of which ${alike} may be another spelling`}
      </summary>
      <div className="mappings">
        {models.map(({ model, traces, like }) => (
          <SelectField
            key={model}
            label={model}
            hint={`${counted(traces, 'trace')}${like ? `. Looks like ${like}` : ''}`}
            value={Object.hasOwn(mapping.mergeModels, model) ? (mapping.mergeModels[model] ?? '') : ''}
            options={[
              ['', 'Keep this name'],
              ...names.filter((name) => name !== model).map((name) => [name, `Merge into ${name}`] as const),
            ]}
            onChange={(name) =>
              onMapping({ ...mapping, mergeModels: withEntry(mapping.mergeModels, model, name) })
            }
          />
        ))}
      </div>
    </details>
  )
}

function withEntry<Value extends string>(
  entries: Record<string, Value>,
  key: string,
  value: Value | '',
): Record<string, Value> {
  return Object.fromEntries(
    Object.entries({ ...entries, [key]: value }).filter(([, each]) => each !== ''),
  ) as Record<string, Value>
}
