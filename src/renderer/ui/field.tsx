import { type ComponentProps, type FormEvent, type ReactNode, useId, useState } from 'react'

interface FieldProps {
  label: string
  hint?: ReactNode
  children(id: string): ReactNode
}

export function Field({ label, hint, children }: FieldProps): ReactNode {
  const id = useId()
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children(id)}
      {hint && <p className="muted small">{hint}</p>}
    </div>
  )
}

export interface TextProps
  extends Omit<ComponentProps<'input'>, 'onChange' | 'value'>,
    Omit<FieldProps, 'children'> {
  value: string
  onChange(value: string): void
  /** A button beside the input. */
  after?: ReactNode
}

// Without autoComplete="off", a browser keeps what was typed in its profile.
export function TextField({ label, hint, onChange, after, ...rest }: TextProps): ReactNode {
  return (
    <Field label={label} hint={hint}>
      {(id) => (
        <div className="row">
          <input id={id} autoComplete="off" onChange={(event) => onChange(event.target.value)} {...rest} />
          {after}
        </div>
      )}
    </Field>
  )
}

export function AreaField({
  label,
  hint,
  value,
  onChange,
  className,
  placeholder,
  mistake = '',
}: Pick<TextProps, 'label' | 'hint' | 'value' | 'onChange' | 'className' | 'placeholder'> & {
  /** It keeps the form from being sent, and is shown on trying. */
  mistake?: string
}): ReactNode {
  return (
    <Field label={label} hint={hint}>
      {(id) => (
        <textarea
          id={id}
          ref={(area) => area?.setCustomValidity(mistake)}
          placeholder={placeholder}
          className={className}
          autoComplete="off"
          value={value}
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    </Field>
  )
}

interface NumberProps extends Pick<TextProps, 'label' | 'placeholder' | 'required'> {
  initial: number | null
  /** `null` while it is empty. */
  onChange(value: number | null): void
}

export function NumberField({ initial, onChange, ...rest }: NumberProps): ReactNode {
  const [typed, setTyped] = useState(String(initial ?? ''))
  const change = (text: string): void => {
    setTyped(text)
    onChange(text === '' ? null : Number(text))
  }
  return <TextField type="number" min={0} step="any" value={typed} onChange={change} {...rest} />
}

interface SelectProps<Value extends string> {
  value: Value
  options: readonly (readonly [NoInfer<Value>, string])[]
  onChange(value: NoInfer<Value>): void
  id?: string
  'aria-label'?: string
}

export function Select<Value extends string>({ options, onChange, ...rest }: SelectProps<Value>): ReactNode {
  return (
    <select autoComplete="off" onChange={(event) => onChange(event.target.value as Value)} {...rest}>
      {options.map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  )
}

export function SelectField<Value extends string>({
  label,
  hint,
  ...rest
}: SelectProps<Value> & Omit<FieldProps, 'children'>): ReactNode {
  return (
    <Field label={label} hint={hint}>
      {(id) => <Select id={id} {...rest} />}
    </Field>
  )
}

export function Form({
  onSubmit,
  className = 'stack',
  ...rest
}: Omit<ComponentProps<'form'>, 'onSubmit'> & { onSubmit(): void }): ReactNode {
  const submit = (event: FormEvent): void => {
    event.preventDefault()
    onSubmit()
  }
  return <form className={className} autoComplete="off" onSubmit={submit} {...rest} />
}
