import { ledgerOf, requireReason } from '#core/benchmark/scoring/decide.ts'
import { findSuite } from '#core/benchmark/tasks/suites.ts'
import { canonicalJson } from '#core/lib/signing/canonical.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import {
  failureReasons,
  type Grade,
  type GradeDraft,
  type Mark,
  NO_DETAIL,
  rowMarked,
} from '#shared/model/grade.ts'
import type { LedgerRow } from '#shared/model/ledger.ts'
import { addGrade } from './add-grade.ts'
import { draftOf, saveDraft } from './drafts.ts'
import { gradesOf } from './grades.ts'
import { ownerAsReviewer } from './reviewer.ts'
import { entryBefore, undoUid } from './undo.ts'

export type GradeInput = Omit<Params<'grades.save'>, 'traceId'>

/** How the trace reached the owner. Outside a queue it is neither blind nor sampled. */
export interface Setting {
  blind?: boolean
  sampled?: boolean
  final?: boolean
}

/** Appends the owner's grade. The one that it revises stays in the trace's history. */
export function saveGrade(tx: WriteDb, traceRef: number, input: GradeInput, setting: Setting = {}): Grade {
  const { blind = false, final = false } = setting
  const history = ownGrades(tx, traceRef, final)
  const earlier = history.find((grade) => grade.current)
  const kept = <Field extends keyof typeof NO_DETAIL>(field: Field): Grade[Field] =>
    (input[field] === undefined ? (earlier ?? NO_DETAIL)[field] : input[field]) as Grade[Field]
  const reason = kept('failureReason')
  const grade = addGrade(tx, traceRef, {
    ...ownerAsReviewer(tx),
    outcome: input.outcome,
    note: input.note ?? earlier?.note,
    forBuyer: input.forBuyer ?? (input.note === undefined && earlier?.forBuyer),
    failureReason:
      reason === null || reason === earlier?.failureReason ? reason : listedReason(tx, traceRef, reason),
    marks: checkedMarks(tx, traceRef, [...kept('marks'), ...(input.moreMarks ?? [])]),
    evidenceSeen: kept('evidenceSeen'),
    excerpt: kept('excerpt'),
    blind,
    sampled: setting.sampled || (earlier?.sampled ?? false),
    final,
  }) as Grade
  // A grade given on the command line must not throw away a different note being written in the window.
  const draft = draftOf(tx, traceRef, final)
  if (draft && (draft.note === input.note || isUntouched(draft, history))) {
    saveDraft(tx, traceRef, draft.openNote ? { ...asDraft(grade), openNote: draft.openNote } : null, final)
  }
  return grade
}

/** Puts back what stood before the owner's current grade, whose fields return as a draft. */
export function undoGrade(tx: WriteDb, traceRef: number, final: boolean): void {
  const entries = ownGrades(tx, traceRef, final)
  const before = entryBefore(entries)
  const last = entries.at(-1)
  if (!last?.current) throw new HoldfastError('bad-input', 'You have no grade here to take back.')
  const { uid: _uid, createdAt: _createdAt, ...restored } = before ?? last
  const withdrawn = !before || before.withdrawn
  addGrade(tx, traceRef, {
    ...(withdrawn ? { outcome: last.outcome, final, withdrawn } : restored),
    ...ownerAsReviewer(tx),
    uid: undoUid(),
  })
  const draft = draftOf(tx, traceRef, final)
  if (!draft || isUntouched(draft, entries)) saveDraft(tx, traceRef, asDraft(last), final)
}

/** Whether a draft is just as an undo left it, so that the history holds all of it. */
function isUntouched(draft: GradeDraft, history: Grade[]): boolean {
  return history.some((grade) => canonicalJson(asDraft(grade)) === canonicalJson(draft))
}

function ownGrades(db: ReadDb, traceRef: number, final: boolean): Grade[] {
  return gradesOf(db, traceRef).filter((grade) => grade.own && grade.final === final)
}

function asDraft({
  outcome,
  note,
  forBuyer,
  failureReason,
  marks,
  evidenceSeen,
  excerpt,
}: Grade): GradeDraft {
  return { outcome, note: note ?? '', forBuyer, failureReason, marks, evidenceSeen, excerpt }
}

function listedReason(db: ReadDb, traceRef: number, given: string): string {
  const suite = findSuite(db, db.value('SELECT suite FROM traces WHERE ref = ?', traceRef))
  const reasons = failureReasons(suite?.failureReasons)
  const listed = reasons.find((each) => each.toLowerCase() === given.toLowerCase())
  if (listed) return listed
  throw new HoldfastError(
    'bad-input',
    `"${given}" is not a failure reason of this suite. Add it to failureReasons in suite.yaml, or pick one of: ${reasons.join('; ')}.`,
  )
}

/** One mark for each row, the last given, each with its row's question. */
function checkedMarks(db: ReadDb, traceRef: number, marks: Mark[]): Mark[] {
  const rows = marks.length > 0 ? (ledgerOf(db, traceRef)?.rows ?? []) : []
  const checked = marks.map((mark): [LedgerRow | Mark, Mark] => {
    const row = rowMarked(mark, rows)
    // An earlier mark outlives a check that was since removed.
    if (!row && mark.question !== undefined) return [mark, mark]
    if (!row) throw new HoldfastError('bad-input', `The trace's ledger has no row "${mark.check}".`)
    const { decidedBy } = row.original ?? row
    if (mark.override) requireReason(mark)
    else if (mark.question === undefined && decidedBy !== 'reviewer' && decidedBy !== 'judge') {
      throw new HoldfastError('bad-input', `"${mark.check}" is not a criterion. Override it, with a reason.`)
    }
    return [row, { ...mark, question: row.description ?? '' }]
  })
  return [...new Map(checked).values()]
}
