import { type ReactNode, useEffect, useState } from 'react'
import type { SuiteSummary } from '#shared/api/suites.ts'
import { openSuite } from '../../app/navigation.ts'
import { useJob } from '../../client/jobs.ts'
import { Dialog } from '../../ui/dialog.tsx'
import { JobProgress } from '../../ui/job-progress.tsx'
import { Failure } from '../../ui/notice.tsx'
import { ImportForm } from './import-form.tsx'
import { ImportResult } from './import-result.tsx'
import { closeImport, openImport, type Selection, useImport } from './import-store.ts'
import type { ImportOptions } from './option-fields.tsx'
import { pickedNames } from './select-files.ts'
import { filesOf, useUploads } from './use-uploads.ts'

interface Props {
  suites: SuiteSummary[]
  current: string | undefined
}

export function ImportDialog(props: Props): ReactNode {
  const selection = useImport((state) => state.selection)
  return selection && <OpenDialog selection={selection} {...props} />
}

function OpenDialog({ selection, suites, current }: Props & { selection: Selection }): ReactNode {
  const run = useJob('imports.run')
  const { reset, isPending, tracked } = run

  useEffect(() => useImport.setState({ running: isPending }), [isPending])
  useEffect(reset, [selection])
  useUploads(selection, tracked)
  const [typedSuite, setSuite] = useState<string | null>(null)
  // Options that were set for some files must not carry over to others, least of all a model's name.
  const [form, setForm] = useState({ selection, key: 0 })
  if (form.selection !== selection)
    setForm({ selection, key: form.key + Number(pickedNames(form.selection).length > 0) })

  const start = (options: ImportOptions): void => run.mutate({ ...options, ...filesOf(selection) })
  const importMore = (): void => {
    setSuite(run.variables?.suite ?? null)
    openImport()
  }
  const finish = (): void => {
    closeImport()
    if (
      run.variables &&
      run.data &&
      run.data.imported + run.data.joined + run.data.duplicates + run.data.replaced > 0
    )
      openSuite(run.variables.suite)
  }
  return (
    <Dialog
      title="Import traces"
      description="The format is detected. Importing the same files again adds nothing."
      busy={isPending}
      onClose={finish}
    >
      <div hidden={isPending || run.isSuccess}>
        <ImportForm
          key={form.key}
          typedSuite={typedSuite}
          onSuite={setSuite}
          selection={selection}
          suites={suites}
          current={current}
          isShowing={!isPending && !run.isSuccess}
          onSubmit={start}
        />
      </div>
      {isPending && <JobProgress tracked={tracked} label="Importing" />}
      <Failure error={run.error} />
      {run.data && (
        <ImportResult
          report={run.data}
          onAnswer={(changedRows) => run.mutate({ ...run.variables, changedRows })}
          onBack={reset}
          onMore={importMore}
          onDone={finish}
        />
      )}
    </Dialog>
  )
}
