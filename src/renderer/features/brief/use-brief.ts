import { useEffect, useState } from 'react'
import type { BriefDraft, BriefPreview, Corrects } from '#shared/api/briefs.ts'
import type { Selection } from '#shared/api/comparisons.ts'
import { call } from '../../client/core.ts'
import { useDraftKeeper } from '../../client/drafts.ts'
import { useJobCall } from '../../client/jobs.ts'

const PAUSE_MS = 700

export type Edition = 'buyer' | 'owner' | 'anonymous'

export function editionOf(
  edition: Edition,
  { client }: BriefDraft,
): { anonymous: boolean; owner: string | undefined } {
  return { anonymous: edition === 'anonymous', owner: (edition === 'owner' && client.trim()) || undefined }
}

interface Brief {
  draft: BriefDraft
  edit(change: Partial<BriefDraft>): void
  saveError: Error | null
  preview: ReturnType<typeof useJobCall<'briefs.preview'>>
  /** The latest preview of this form, which stays while the next is being made. */
  shown: BriefPreview | undefined
}

/** Every keystroke is saved. The gate reads the whole vault, so it waits for a pause. */
export function useBrief(
  suite: string,
  only: Selection | undefined,
  saved: BriefDraft,
  edition: Edition,
  corrects: Corrects | undefined,
): Brief {
  const [draft, setDraft] = useState(saved)
  const [settled, setSettled] = useState({ draft: saved, reason: '' })
  const reason = corrects?.reason.trim() ?? ''
  const keeper = useDraftKeeper((next: BriefDraft) => call('briefs.saveDraft', { suite, draft: next }))
  useEffect(() => {
    const timer = setTimeout(() => setSettled({ draft, reason }), PAUSE_MS)
    return () => clearTimeout(timer)
  }, [draft, reason])
  const preview = useJobCall('briefs.preview', {
    suite,
    only,
    draft: settled.draft,
    ...editionOf(edition, settled.draft),
    corrects: corrects && { ...corrects, reason: settled.reason || '…' },
  })
  const [last, setLast] = useState<{ data: BriefPreview; edition: Edition }>()
  if (preview.data && preview.data !== last?.data) setLast({ data: preview.data, edition })
  return {
    draft,
    edit(change) {
      setDraft({ ...draft, ...change })
      // A correction's words are its own, and leave the next brief's draft alone.
      if (!corrects) keeper.keep({ ...draft, ...change })
    },
    saveError: keeper.error,
    preview,
    shown: last?.edition === edition ? last.data : undefined,
  }
}
