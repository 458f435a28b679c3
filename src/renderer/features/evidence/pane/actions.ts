import { use, useLayoutEffect } from 'react'
import { type Actions, type EvidenceAction, PaneContext } from './pane.ts'

/** What a key can do in the evidence. The screen around it chooses the keys. */
export const EVIDENCE_ACTIONS: Record<EvidenceAction, string> = {
  nextStep: 'Next step, line or image',
  previousStep: 'Previous step, line or image',
  nextFailure: 'Next failure',
  previousFailure: 'Previous failure',
  nextFile: 'Next file',
  previousFile: 'Previous file',
  nextHunk: 'Next hunk',
  previousHunk: 'Previous hunk',
  nextTab: 'Next tab',
  previousTab: 'Previous tab',
  fold: 'Open or fold the step or file, or pin the image',
  layout: 'Open all steps, split the diff, or change the comparison',
  find: 'Find in the trace',
  select: 'Select text or a region',
  note: 'Note on the selection, step, line or image',
  excerpt: 'Use the selection as the answer excerpt',
}

/** Takes these actions for as long as the calling view shows. */
export function useEvidenceActions(actions: Actions): void {
  const { takers } = use(PaneContext)
  useLayoutEffect(() => {
    takers.add(actions)
    return () => void takers.delete(actions)
  })
}
