import type { ReactNode } from 'react'
import type { Input } from '#shared/api/index.ts'
import { SelectField, TextField } from '../../ui/field.tsx'

interface Bound<Value> {
  value: Value
  onChange(value: Value): void
}

export function NewSplitField(props: Bound<'' | 'public'> & { hint?: string }): ReactNode {
  return (
    <SelectField
      label="New tasks are"
      options={[
        ['', 'Holdouts'],
        ['public', 'Public'],
      ]}
      {...props}
    />
  )
}

export function SheetField(props: Bound<string>): ReactNode {
  return <TextField label="Sheet" placeholder="The one with a table" {...props} />
}

export type ImportOptions = Omit<Input<'imports.run'>, 'paths' | 'uploads'>
