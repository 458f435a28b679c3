import type { ReactNode } from 'react'
import { showTime } from '#shared/display.ts'
import { type Grade, OUTCOME_LABELS } from '#shared/grade.ts'
import { LongText } from '../../ui/long-text.tsx'

export function GradeHistory({ grades }: { grades: Grade[] }): ReactNode {
  if (grades.length === 0) return null
  return (
    <section className="section stack" aria-label="Grades">
      <h2>Grades</h2>
      {[...grades.entries()].reverse().map(([index, grade]) => (
        <div key={index} className={grade.current ? undefined : 'muted'}>
          <div className="row wrapping">
            <strong>{OUTCOME_LABELS[grade.outcome]}</strong>
            {!grade.current && <span className="badge">Revised</span>}
            {grade.note !== null && (
              <span className="badge">{grade.forBuyer ? 'For the buyer' : 'Internal'}</span>
            )}
          </div>
          <p className="muted small">
            {grade.reviewer}, {showTime(grade.createdAt)}
          </p>
          {grade.note !== null && <LongText text={grade.note} limit={400} />}
        </div>
      ))}
    </section>
  )
}
