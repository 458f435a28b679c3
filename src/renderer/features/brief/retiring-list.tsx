import type { ReactNode } from 'react'
import type { RetirementCandidate, RolloverPlan } from '#shared/api/rollover.ts'
import { Select } from '../../ui/field.tsx'

export interface Retiring {
  task: string
  replacement?: string
  publish?: boolean
}

interface Props {
  plan: RolloverPlan
  chosen: Retiring[]
  onChange(chosen: Retiring[]): void
}

/** The tasks that are proposed for retirement, and any other that the custodian adds. */
export function RetiringList({ plan: { candidates, active }, chosen, onChange }: Props): ReactNode {
  const choiceOf = (task: string): Retiring | undefined => chosen.find((each) => each.task === task)
  const others = active.filter(({ task }) => candidates.every((each) => each.task !== task))
  const rows: RetirementCandidate[] = [
    ...candidates,
    ...others
      .filter(({ task }) => choiceOf(task))
      .map(({ task, split }) => ({
        task,
        split,
        retired: false,
        causes: ['Your choice'],
        replacement: null,
      })),
  ]
  const set = (task: string, choice: Omit<Retiring, 'task'> | null): void =>
    onChange([...chosen.filter((each) => each.task !== task), ...(choice ? [{ ...choice, task }] : [])])
  const free = active.filter(({ task }) => !choiceOf(task))
  return (
    <div className="stack">
      <h3>Tasks to retire</h3>
      {rows.length === 0 && <p className="muted">None is proposed.</p>}
      {rows.map(({ task, split, retired, causes, replacement }) => {
        const choice = choiceOf(task)
        return (
          <div key={task} className="stack tight">
            <label className="choice">
              <input
                type="checkbox"
                checked={Boolean(choice)}
                onChange={(event) => set(task, event.target.checked ? {} : null)}
              />
              <span className="wrap">
                {retired ? 'Include' : 'Retire'} <strong>{task}</strong>{' '}
                <span className="muted">{causes.join('; ')}</span>
              </span>
            </label>
            {choice && (
              <div className="columns retiring">
                <Select<string>
                  aria-label={`Replacement for ${task}`}
                  value={choice.replacement ?? ''}
                  options={[
                    ['', replacement ? `Replaced by ${replacement}` : 'No replacement'],
                    ...free
                      .filter((each) => each.task !== replacement)
                      .map(
                        (each) =>
                          [each.task, `Replaced by ${each.task}${each.isNew ? ' (new)' : ''}`] as const,
                      ),
                  ]}
                  onChange={(next) => set(task, { ...choice, replacement: next || undefined })}
                />
                {split === 'holdout' && (
                  <label className="choice">
                    <input
                      type="checkbox"
                      checked={choice.publish ?? false}
                      onChange={(event) => set(task, { ...choice, publish: event.target.checked })}
                    />
                    Make it public, for good
                  </label>
                )}
              </div>
            )}
          </div>
        )
      })}
      <Select<string>
        aria-label="Retire another task"
        value=""
        options={[
          ['', 'Retire another task…'],
          ...others.filter(({ task }) => !choiceOf(task)).map(({ task }) => [task, task] as const),
        ]}
        onChange={(task) => set(task, {})}
      />
    </div>
  )
}
