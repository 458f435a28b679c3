import { type ReactNode, useEffect, useEffectEvent, useState } from 'react'
import { BUILT_IN_KINDS, type FindingState } from '#shared/model/finding.ts'
import type { Anchor } from '#shared/model/note.ts'
import type { TraceDetail } from '#shared/model/trace.ts'
import { kindLabel, STATE_LABELS } from '#shared/text/findings.ts'
import { useCommands } from '../../app/commands.ts'
import { useNavigation } from '../../app/navigation.ts'
import { useAction } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Select } from '../../ui/field.tsx'
import { Key } from '../../ui/key.tsx'
import { Failure } from '../../ui/notice.tsx'

interface Props {
  trace: TraceDetail
  onShow(anchor: Anchor): void
  /** The step that the reviewer is at, counted from 0. */
  currentStep(): number | undefined
  refresh(): Promise<unknown>
}

const KEYS = { next: 'KeyQ', confirmed: 'Shift+KeyY', dismissed: 'Shift+KeyD' }
const VERBS = { confirmed: 'Confirm', dismissed: 'Dismiss' }
const UNFLAGGED = {
  state: 'open',
  step: null,
  quote: '',
  cause: 'Not flagged, and in the random sample. Confirm if the trace shows this, and dismiss if not.',
} as const

export function FindingsSection({ trace, onShow, currentStep, refresh }: Props): ReactNode {
  const mark = useAction('findings.mark')
  const sought = useNavigation(({ screen, filter }) =>
    screen.name === 'trace' ? (filter.finding ?? filter.sampledFor) : undefined,
  )
  const [chosen, setChosen] = useState<string>()
  const [isAdding, setAdding] = useState(false)
  const entries = [...trace.findings, ...trace.toCheck.map((kind) => ({ ...UNFLAGGED, kind }))]
  const current = entries.find(({ kind }) => kind === (chosen ?? sought)) ?? entries[0]

  const show = (entry: (typeof entries)[number] | undefined): void => {
    setChosen(entry?.kind)
    if (entry?.step) onShow({ kind: 'step', step: entry.step - 1 })
  }
  const decide = (kind: string, state: FindingState, step?: number): void => {
    setChosen(kind)
    mark.mutate({ traceId: trace.traceId, kind, state, step }, { onSuccess: () => refresh() })
  }
  const arrive = useEffectEvent(() => sought && show(current))
  useEffect(() => void arrive(), [])
  useCommands('Findings', [
    current && {
      label: 'Next finding',
      keys: [KEYS.next],
      run: () => show(chosen ? entries[(entries.indexOf(current) + 1) % entries.length] : current),
    },
    current && {
      label: 'Confirm this finding',
      keys: [KEYS.confirmed],
      run: () => decide(current.kind, 'confirmed'),
    },
    current && {
      label: 'Dismiss this finding',
      keys: [KEYS.dismissed],
      run: () => decide(current.kind, 'dismissed'),
    },
  ])

  const addable = BUILT_IN_KINDS.filter((kind) => !entries.some((each) => each.kind === kind))
  const adding = isAdding ? (
    <Select<string>
      aria-label="Kind of finding"
      value=""
      options={[['', 'At the current step, it…'], ...addable.map((kind) => [kind, kindLabel(kind)] as const)]}
      onChange={(kind) => {
        const step = currentStep()
        decide(kind, 'confirmed', step === undefined || trace.stepCount === 0 ? undefined : step + 1)
        setAdding(false)
      }}
    />
  ) : (
    <button type="button" className="link small" onClick={() => setAdding(true)}>
      Add a finding
    </button>
  )
  if (entries.length === 0 && trace.stepCount <= 2 && !trace.hasPatch) return null
  return (
    <section className="section stack" aria-label="Findings">
      <div className="row">
        <h2>Findings</h2>
        {entries.length > 0 && <Key stroke={KEYS.next} />}
        <span className="spacer" />
        {adding}
      </div>
      {entries.map((entry) => (
        <div key={entry.kind} className="stack tight">
          <div className="row">
            <strong className="spacer">{kindLabel(entry.kind)}</strong>
            {entry.step !== null && (
              <button type="button" className="link small" onClick={() => show(entry)}>
                Step {entry.step}
              </button>
            )}
          </div>
          <p className="small">{entry.cause}</p>
          {entry.quote && <pre className="finding-quote">{entry.quote}</pre>}
          <div className="row">
            {(['confirmed', 'dismissed'] as const).map((choice) => (
              <Button
                key={choice}
                aria-pressed={entry.state === choice}
                onClick={() => decide(entry.kind, entry.state === choice ? 'open' : choice)}
              >
                {(entry.state === choice ? STATE_LABELS : VERBS)[choice]}
                {entry === current && <Key stroke={KEYS[choice]} />}
              </Button>
            ))}
          </div>
        </div>
      ))}
      <Failure error={mark.error} />
    </section>
  )
}
