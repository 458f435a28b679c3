import { type ReactNode, useEffect, useRef, useState } from 'react'
import { type Mark, rowMarked } from '#shared/model/grade.ts'
import type { Criterion } from '#shared/model/queue.ts'
import { PROSE_FIELDS, type TaskPacket } from '#shared/model/task.ts'
import { showScore } from '#shared/text/display.ts'
import { useCommands } from '../../app/commands.ts'
import { Button } from '../../ui/button.tsx'
import { Key } from '../../ui/key.tsx'
import { LongText } from '../../ui/long-text.tsx'
import type { GradeEditing } from './use-grade.ts'

interface Props {
  packet: TaskPacket
  criteria: Criterion[]
  grade: GradeEditing
}

/** What the task's author wants a reviewer to look for. One cursor runs down the evidence and the criteria. */
export function Checklist({ packet, criteria, grade: { draft, edit } }: Props): ReactNode {
  const expected = [...new Set(packet.expectedEvidence)]
  const prose = PROSE_FIELDS.filter(([field]) => packet[field])
  const count = expected.length + criteria.length
  const [cursor, setCursor] = useState<number | null>(null)
  const at = cursor ?? 0
  const root = useRef<HTMLElement>(null)
  useEffect(() => {
    if (cursor !== null) root.current?.querySelector('[aria-current]')?.scrollIntoView({ block: 'nearest' })
  }, [cursor])

  const setSeen = (item: string, isSeen: boolean): void =>
    edit({
      evidenceSeen: expected.filter((each) => (each === item ? isSeen : draft.evidenceSeen.includes(each))),
    })
  const markOf = (check: string): Mark | undefined =>
    draft.marks.findLast((mark) => rowMarked(mark, criteria)?.check === check)
  const toggleMark = (check: string, met: boolean): void => {
    const others = draft.marks.filter((mark) => mark !== markOf(check))
    edit({ marks: markOf(check)?.met === met ? others : [...others, { check, met }] })
  }
  const answer = (yes: boolean): void => {
    const item = expected[at]
    const criterion = criteria[at - expected.length]
    if (item !== undefined) setSeen(item, yes)
    else if (criterion) toggleMark(criterion.check, yes)
    setCursor(Math.min(at + 1, count - 1))
  }
  useCommands(
    'Checklist',
    count === 0
      ? []
      : [
          { label: 'Found, or met', keys: ['KeyY'], run: () => answer(true) },
          { label: 'Missing, or not met', keys: ['KeyU'], run: () => answer(false) },
          { label: 'Next item of the checklist', keys: ['KeyC'], run: () => setCursor((at + 1) % count) },
          {
            label: 'Previous item of the checklist',
            keys: ['Shift+KeyC'],
            run: () => setCursor((at + count - 1) % count),
          },
        ],
  )

  if (count + prose.length === 0) return null
  return (
    <section ref={root} className="section stack checklist" aria-label="What to look for">
      <div className="row">
        <h2 className="spacer">What to look for</h2>
        {count > 0 && (
          <span className="choice muted small" data-shows-keys>
            <Key stroke="KeyY" /> yes <Key stroke="KeyU" /> no <Key stroke="KeyC" /> next
          </span>
        )}
      </div>
      {count > 0 && (
        <div>
          {expected.map((item, index) => (
            <label key={item} className="check row top" aria-current={index === at || undefined}>
              <input
                type="checkbox"
                checked={draft.evidenceSeen.includes(item)}
                onChange={(event) => setSeen(item, event.target.checked)}
              />
              <span className="wrap">{item}</span>
            </label>
          ))}
          {criteria.map(({ check, description, weight, asks }, index) => (
            <fieldset
              key={check}
              className="check stack tight"
              aria-label={description}
              aria-current={expected.length + index === at || undefined}
            >
              <span className="wrap">{description}</span>
              <div className="row">
                <span className="muted small spacer">
                  {showScore(weight)} points{asks === 'judge' && ', asked of a judge'}
                </span>
                {[true, false].map((met) => (
                  <Button
                    key={String(met)}
                    aria-pressed={markOf(check)?.met === met}
                    onClick={() => toggleMark(check, met)}
                  >
                    {met ? 'Met' : 'Not met'}
                  </Button>
                ))}
              </div>
            </fieldset>
          ))}
        </div>
      )}
      {prose.map(([field, name]) => (
        <div key={field}>
          <h3 className="muted small">{name}</h3>
          <LongText text={packet[field]?.trim() ?? ''} limit={350} />
        </div>
      ))}
    </section>
  )
}
