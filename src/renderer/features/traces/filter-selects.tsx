import type { ReactNode } from 'react'
import type { TraceFilter } from '#shared/api/traces.ts'
import type { Split } from '#shared/model/task.ts'
import { RESULT_LABELS, TRACE_RESULTS, type TraceResult } from '#shared/model/trace.ts'
import { Select } from '../../ui/field.tsx'

type Narrowing = Pick<TraceFilter, 'model' | 'result' | 'split'>

/** The filters that the list of traces and a search share. */
export function FilterSelects({
  models,
  filter,
  onChange,
}: {
  models: string[]
  filter: Narrowing
  onChange(part: Narrowing): void
}): ReactNode {
  return (
    <>
      <Select
        aria-label="Model"
        value={filter.model ?? ''}
        options={[['', 'All models'], ...models.map((model) => [model, model] as const)]}
        onChange={(model) => onChange({ model: model || undefined })}
      />
      <Select<TraceResult | ''>
        aria-label="Result"
        value={filter.result ?? ''}
        options={[
          ['', 'Any result'],
          ...TRACE_RESULTS.map((result) => [result, RESULT_LABELS[result]] as const),
        ]}
        onChange={(result) => onChange({ result: result || undefined })}
      />
      <Select<Split | ''>
        aria-label="Split"
        value={filter.split ?? ''}
        options={[
          ['', 'Public or holdout'],
          ['public', 'Public'],
          ['holdout', 'Holdout'],
        ]}
        onChange={(split) => onChange({ split: split || undefined })}
      />
    </>
  )
}
