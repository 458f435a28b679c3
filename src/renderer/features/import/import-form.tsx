import { Files, Folder } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { PathKind } from '#shared/api/app.ts'
import type { SuiteSummary } from '#shared/api/suites.ts'
import { readScale } from '#shared/model/score-scale.ts'
import { counted } from '#shared/text/display.ts'
import { Button } from '../../ui/button.tsx'
import { Form, SelectField, TextField } from '../../ui/field.tsx'
import { openImport, type Selection } from './import-store.ts'
import { type ImportOptions, NewSplitField, SheetField } from './option-fields.tsx'
import { type Mapping, Preview } from './preview.tsx'
import { chooseFiles, pickedNames } from './select-files.ts'

interface Props {
  selection: Selection
  suites: SuiteSummary[]
  current: string | undefined
  /** It outlives the form, whose other answers are about the chosen files alone. */
  typedSuite: string | null
  onSuite(suite: string): void
  isShowing: boolean
  onSubmit(options: ImportOptions): void
}

export function ImportForm({
  selection,
  suites,
  current,
  typedSuite,
  onSuite,
  isShowing,
  onSubmit,
}: Props): ReactNode {
  const names = pickedNames(selection)
  const [split, setSplit] = useState<'' | 'public'>('')
  const [model, setModel] = useState('')
  const [scale, setScale] = useState('')
  const [changedRows, setChangedRows] = useState<'' | 'replace' | 'add'>('')
  const [dateOrder, setDateOrder] = useState<'' | 'dmy' | 'mdy'>('')
  const [scorer, setScorer] = useState('')
  const [sheet, setSheet] = useState('')
  const [fullNames, setFullNames] = useState(false)
  const [mapping, setMapping] = useState<Mapping>({ columns: {}, mergeModels: {} })
  const [needsOptions, setNeedsOptions] = useState(false)
  const suite = typedSuite ?? current ?? suiteIdFrom(names[0] ?? '')
  const isBadScale = scale.trim() !== '' && readScale(scale) === null
  const existing = suites.find((each) => each.id === suite)
  const options: ImportOptions = {
    ...mapping,
    scorer: scorer.trim() || undefined,
    sheet: sheet.trim() || undefined,
    fullNames,
    suite: suite.trim(),
    split: split || undefined,
    model: model.trim() || undefined,
    scoreScale: readScale(scale) ?? undefined,
    changedRows: changedRows || undefined,
    dateOrder: dateOrder || undefined,
  }
  return (
    <Form onSubmit={() => onSubmit(options)}>
      <Picker names={names} files={selection.uploads.length} />
      <div className="columns">
        <TextField
          label="Suite"
          required
          list="suite-ids"
          value={suite}
          onChange={onSuite}
          hint={
            existing
              ? `Adds to its ${counted(existing.traces, 'trace')}. Type another name for a new suite.`
              : 'A new suite, named with letters, digits and dashes.'
          }
        />
        <NewSplitField
          value={split}
          onChange={setSplit}
          hint="Unless their file says otherwise. A holdout's text never reaches a brief."
        />
      </div>
      <datalist id="suite-ids">
        {suites.map(({ id }) => (
          <option key={id} value={id} />
        ))}
      </datalist>
      <details open={needsOptions || undefined}>
        <summary className="muted">Options, for what the files leave unsaid</summary>
        <div className="columns section">
          <TextField label="Model" value={model} onChange={setModel} placeholder="From the files" />
          <TextField
            label="Score scale"
            value={scale}
            onChange={setScale}
            placeholder="Such as 10 or 1-5"
            hint={isBadScale ? 'Write it as 10 or 1-5.' : undefined}
          />
          <SelectField
            label="Date order"
            value={dateOrder}
            onChange={setDateOrder}
            options={[
              ['', 'Detect'],
              ['dmy', 'Day first'],
              ['mdy', 'Month first'],
            ]}
          />
        </div>
        <div className="columns section">
          <TextField label="Scorer" value={scorer} onChange={setScorer} placeholder="The first" />
          <SheetField value={sheet} onChange={setSheet} />
          <SelectField
            label="Rank by"
            value={fullNames ? 'full' : 'model'}
            onChange={(names) => setFullNames(names === 'full')}
            options={[
              ['model', 'Model'],
              ['full', 'Model and agent or prompt'],
            ]}
          />
        </div>
        <div className="columns section">
          <SelectField
            label="Rows seen before"
            value={changedRows}
            onChange={setChangedRows}
            options={[
              ['', 'Pass over equal rows, and ask about changed ones'],
              ['replace', 'These files correct an earlier import'],
              ['add', 'These files are further attempts'],
            ]}
          />
        </div>
      </details>
      {isShowing && names.length > 0 && (
        <Preview
          selection={selection}
          options={options}
          known={existing?.models ?? []}
          mapping={mapping}
          onMapping={setMapping}
          onQuestion={setNeedsOptions}
        />
      )}
      <div className="row dialog-actions">
        <span className="spacer" />
        <Button type="submit" kind="primary" disabled={names.length === 0 || isBadScale}>
          Import
        </Button>
      </div>
    </Form>
  )
}

function Picker({ names, files }: { names: string[]; files: number }): ReactNode {
  const choose = async (kind: PathKind): Promise<void> => {
    const chosen = await chooseFiles(kind)
    if (pickedNames(chosen).length > 0) openImport(chosen)
  }
  const listed =
    names.length > 3 ? `${names.slice(0, 3).join(', ')} and ${names.length - 3} more` : names.join(', ')
  return (
    <div className={`picker ${names.length > 0 ? 'filled' : ''}`}>
      {names.length === 0 ? (
        <p className="muted">Drop files or folders here</p>
      ) : (
        <p className="wrap">
          <strong>{listed}</strong>
          {files > names.length && <span className="muted"> · {counted(files, 'file')}</span>}
        </p>
      )}
      <div className="row">
        <Button icon={Files} onClick={() => choose('files')}>
          Choose files…
        </Button>
        <Button icon={Folder} onClick={() => choose('folder')}>
          Choose a folder…
        </Button>
      </div>
    </div>
  )
}

function suiteIdFrom(name: string): string {
  return name
    .replace(/\.\w+$/, '')
    .replace(/[^\p{L}\p{N}._-]+/gu, '-')
    .replace(/^[._-]+/, '')
    .slice(0, 100)
}
