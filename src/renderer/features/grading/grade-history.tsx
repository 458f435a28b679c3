import type { ReactNode } from 'react'
import { describeMark, type Grade, gradeLabels, OUTCOME_LABELS } from '#shared/model/grade.ts'
import { counted, showTime } from '#shared/text/display.ts'
import { LongText } from '../../ui/long-text.tsx'

export function GradeHistory({ grades }: { grades: Grade[] }): ReactNode {
  if (grades.length === 0) return null
  return (
    <section className="section stack" aria-label="Grades">
      <h2>Grades</h2>
      {[...grades.entries()].reverse().map(([index, grade]) => (
        <div key={index} className={`stack tight ${grade.current ? '' : 'muted'}`}>
          <div className="row wrapping">
            <strong>{OUTCOME_LABELS[grade.outcome]}</strong>
            {gradeLabels(grade).map((label) => (
              <span key={label} className="badge">
                {label}
              </span>
            ))}
            {!grade.current && !grade.withdrawn && <span className="badge">Revised</span>}
            {grade.note !== null && (
              <span className="badge">{grade.forBuyer ? 'For the buyer' : 'Internal'}</span>
            )}
          </div>
          <p className="muted small">
            {grade.final && 'Decided by '}
            {grade.reviewer}, {showTime(grade.createdAt)}
            {grade.evidenceSeen.length > 0 &&
              `. Found ${counted(grade.evidenceSeen.length, 'item')} of the expected evidence`}
          </p>
          {grade.failureReason && <p>Failure reason: {grade.failureReason}</p>}
          {grade.marks.map((mark) => (
            <p key={mark.check} className="small wrap">
              {describeMark(mark)}
            </p>
          ))}
          {grade.excerpt && <LongText text={`“${grade.excerpt}”`} limit={200} />}
          {grade.note !== null && <LongText text={grade.note} limit={400} />}
        </div>
      ))}
    </section>
  )
}
