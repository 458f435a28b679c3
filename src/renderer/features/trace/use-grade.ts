import { useMutation } from '@tanstack/react-query'
import { useState } from 'react'
import type { GradeDraft, Outcome } from '#shared/grade.ts'
import type { TraceDetail } from '#shared/trace.ts'
import { call } from '../../client/core.ts'
import { useDraftKeeper } from '../../client/drafts.ts'
import { queries } from '../../client/queries.ts'

export interface GradeEditing {
  draft: GradeDraft
  /** `saved` means that the vault has committed exactly what is on screen. */
  state: 'blank' | 'edited' | 'saving' | 'saved'
  error: Error | null
  edit(change: Partial<GradeDraft>): void
  save(): void
}

export function useGrade({ traceId, grades, draft: storedDraft }: TraceDetail, owner: string): GradeEditing {
  const mine = grades.findLast((grade) => grade.reviewer === owner)
  const [edited, setEdited] = useState(storedDraft)
  const drafts = useDraftKeeper((draft: GradeDraft) => call('grades.draft', { traceId, draft }))
  const draft = edited ?? {
    outcome: mine?.outcome ?? null,
    note: mine?.note ?? '',
    forBuyer: mine?.forBuyer ?? false,
  }

  const saving = useMutation({
    async mutationFn(grade: GradeDraft & { outcome: Outcome }) {
      await drafts.settled()
      await call('grades.save', { traceId, ...grade })
      await queries.refetchQueries({ queryKey: ['traces.get', { traceId }] })
    },
    // What was typed during the save is not saved, and must stay.
    onSuccess: (_, grade) => setEdited((now) => (now === grade ? null : now)),
  })

  return {
    draft,
    state: saving.isPending ? 'saving' : edited ? 'edited' : mine ? 'saved' : 'blank',
    error: saving.error ?? drafts.error,
    edit(change) {
      const next = { ...draft, ...change }
      setEdited(next)
      drafts.keep(next)
    },
    save() {
      if (edited?.outcome && !saving.isPending) saving.mutate(edited as GradeDraft & { outcome: Outcome })
    },
  }
}
