import { type ReactNode, useState } from 'react'
import { TextField } from './field.tsx'

/** Two fields, which keep their form from being sent until they agree. */
export function NewPassphrase({
  label,
  value,
  onChange,
}: {
  label: string
  value: string
  onChange(value: string): void
}): ReactNode {
  const [repeated, setRepeated] = useState('')
  return (
    <div className="columns">
      <TextField
        label={label}
        type="password"
        required
        value={value}
        onChange={onChange}
        hint="Four or more unrelated words."
      />
      <TextField
        label="Repeat it"
        type="password"
        required
        value={repeated}
        onChange={setRepeated}
        ref={(input) => input?.setCustomValidity(repeated === value ? '' : 'The two entries differ.')}
      />
    </div>
  )
}
