import { useRef, useState } from 'react'
import { type Grade, type GradeDraft, NO_DETAIL, type Outcome } from '#shared/model/grade.ts'
import { mergeDrafts } from '#shared/model/merge-drafts.ts'
import type { TraceDetail } from '#shared/model/trace.ts'
import { call } from '../../client/core.ts'
import { useDraftKeeper } from '../../client/drafts.ts'
import { queries } from '../../client/queries.ts'

export type Draft = Required<GradeDraft>
export type GradeFields = Omit<Draft, 'openNote' | 'outcome'> & { outcome: Outcome }

export interface GradeEditing {
  draft: Draft
  /** `saved` means that the vault has committed exactly what is on screen. */
  state: 'blank' | 'edited' | 'saved'
  error: Error | null
  /** The draft as of the last edit, for work that has awaited something. */
  latest(): Draft
  edit(change: Partial<Draft>): void
  /** Resolves once the vault has the draft, and the draft has what other windows wrote. */
  settled(): Promise<void>
}

export function fieldsOf<From extends Grade | Draft>(
  from: From,
): Omit<GradeFields, 'outcome'> & Pick<From, 'outcome'> {
  const { outcome, note, forBuyer, failureReason, marks, evidenceSeen, excerpt } = from
  return { outcome, note: note ?? '', forBuyer, failureReason, marks, evidenceSeen, excerpt }
}

const BLANK: Draft = { outcome: null, note: '', forBuyer: false, ...NO_DETAIL, openNote: null }

/** As the vault would store it: a blank note has no audience, and the order of a mark's members is no change. */
function stored(draft: Draft): string {
  const marks = draft.marks.map(({ check, met, reason, override }) => [check, met, reason, override])
  return JSON.stringify({
    ...fieldsOf(draft),
    marks,
    ...(!draft.note.trim() && { note: '', forBuyer: false }),
  })
}

/** `final` edits the owner's final grade in place of their own. */
export function useGrade({ traceId, grades, draft: kept }: TraceDetail, final = false): GradeEditing {
  const mine = grades.find((grade) => grade.own && grade.current && grade.final === final)
  const saved: Draft = mine ? { ...BLANK, ...fieldsOf(mine) } : BLANK
  const isSaved = (draft: Draft): boolean => stored(draft) === stored(saved)
  const [edited, setEdited] = useState<Draft | null>(kept && { ...saved, ...kept })
  // Once its grade is saved, the form follows the vault again.
  const [savedBefore, setSavedBefore] = useState(mine?.createdAt)
  if (savedBefore !== mine?.createdAt) {
    setSavedBefore(mine?.createdAt)
    if (edited && isSaved(edited) && !edited.openNote) setEdited(null)
  }
  const draft = edited ?? saved
  const latest = useRef(draft)
  latest.current = draft
  const inVault = useRef(kept)
  const drafts = useDraftKeeper(async (sent: Draft) => {
    const draft = isSaved(sent) && !sent.openNote ? null : sent
    const merged = await call('grades.draft', { traceId, draft, final, after: inVault.current })
    const hadDraft = Boolean(inVault.current)
    inVault.current = merged ?? draft
    if (hadDraft !== Boolean(inVault.current)) void queries.invalidateQueries({ queryKey: ['traces.list'] })
    if (merged) edit(mergeDrafts(sent, latest.current, merged))
  })
  function edit(change: Partial<Draft>): void {
    latest.current = { ...latest.current, ...change }
    setEdited(latest.current)
    drafts.keep(latest.current)
  }

  return {
    draft,
    state: !isSaved(draft) ? 'edited' : mine ? 'saved' : 'blank',
    error: drafts.error,
    async settled() {
      await drafts.settled()
      // Saving the grade deletes its draft, so what another window has added since is fetched first.
      drafts.keep(latest.current)
      await drafts.settled()
    },
    latest: () => latest.current,
    edit,
  }
}
