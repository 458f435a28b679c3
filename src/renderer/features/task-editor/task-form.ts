import type { CheckForm } from '#shared/api/tasks.ts'
import type { Json } from '#shared/model/json.ts'
import type { Check, SampleKind, TaskPacket } from '#shared/model/task.ts'

// Everything is held as typed, so that half a number or half a schema can be kept as a draft.
// The core is the one judge of what is valid.

export type CheckFields = Record<string, string>

export type TaskForm = {
  id: string
  /** The version being edited, or `null` for a new task. */
  after: number | null
  text: Record<string, string>
  pins: Record<string, string>
  checks: CheckFields[]
  samples: { kind: SampleKind; answer: string }[]
  files: string[]
  addFiles: string[]
  reference: boolean
  coding?: Json
  /** A coding task's files that were typed here, by their paths, and a folder to take others from. */
  editFiles?: Record<string, string>
  addFolder?: string
  /** How often a model's draft has replaced the prompt. */
  promptDrafts?: number
}

const NUMERIC_PINS = ['seed', 'temperature', 'tokenBudget']

export function newCheck(type = 'contains'): CheckFields {
  return { type, weight: '1' }
}

export function formOf(id: string, after: number | null, packet: TaskPacket, forms: CheckForm[]): TaskForm {
  const {
    pins = {},
    checks = [],
    samples = [],
    files = [],
    reference = false,
    expectedEvidence = [],
    coding,
    ...plain
  } = packet
  const asText = (fields: object): Record<string, string> =>
    Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, String(value ?? '')]))
  const fieldsOf = (check: Check): CheckFields => {
    const json =
      forms.find(({ type }) => type === check.type)?.fields.filter(({ kind }) => kind === 'json') ?? []
    return {
      ...asText(check),
      ...Object.fromEntries(json.map(({ name }) => [name, JSON.stringify(check[name], null, 2) ?? ''])),
    }
  }
  return {
    id,
    after,
    text: {
      ...asText(plain),
      expectedEvidence: expectedEvidence.map((item) => item.replaceAll('\n', ' ')).join('\n'),
    },
    pins: asText(pins),
    checks: after === null ? [newCheck()] : checks.map(fieldsOf),
    samples,
    files: files.map((file) => file.path),
    addFiles: [],
    reference,
    ...(coding && { coding: coding as unknown as Json }),
  }
}

export function packetOf(form: TaskForm, forms: CheckForm[]): Record<string, Json> {
  const { passMark, expectedEvidence = '', ...text } = form.text
  const evidence = expectedEvidence.split('\n').filter((line) => line.trim())
  const pins = stated(
    Object.entries(form.pins).map(([name, value]) => [
      name,
      NUMERIC_PINS.includes(name) ? numberIn(value) : value,
    ]),
  )
  return stated([
    ...Object.entries(text),
    ['passMark', numberIn(passMark)],
    ['expectedEvidence', evidence.length > 0 ? evidence : undefined],
    ['pins', Object.keys(pins).length > 0 ? pins : undefined],
    ['checks', form.checks.length > 0 ? checksOf(form, forms) : undefined],
    ['samples', form.samples.length > 0 ? form.samples : undefined],
    ['files', form.files],
    ['coding', form.coding],
    ['reference', form.reference || undefined],
  ])
}

export function checksOf({ checks }: TaskForm, forms: CheckForm[]): Record<string, Json>[] {
  return checks.map((check) => {
    const fields = forms.find(({ type }) => type === check.type)?.fields ?? []
    return stated([
      ...['type', 'id', 'component'].map((name): Field => [name, check[name]]),
      ['weight', numberIn(check.weight)],
      ...fields.map(({ name, kind }): Field => [name, READERS[kind](check[name])]),
    ])
  })
}

type Field = [name: string, value: Json | undefined]

function stated(fields: Field[]): Record<string, Json> {
  return Object.fromEntries(
    fields.flatMap(([name, value]) => (value === undefined || value === '' ? [] : [[name, value]])),
  )
}

/** What isn't a number is passed on as typed, for the core to name. */
export function numberIn(text = ''): Json | undefined {
  if (text.trim() === '') return undefined
  return Number.isFinite(Number(text)) ? Number(text) : text
}

const READERS: Record<CheckForm['fields'][number]['kind'], (text: string | undefined) => Json | undefined> = {
  text: (text) => text,
  number: numberIn,
  flag: (text) => text === 'true' || undefined,
  // A bare word is taken as a string, as it is in YAML.
  json(text) {
    try {
      return JSON.parse(text ?? '')
    } catch {
      return text
    }
  },
}
