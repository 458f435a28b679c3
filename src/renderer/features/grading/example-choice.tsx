import { useMutation } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import type { TraceDetail } from '#shared/model/trace.ts'
import { call } from '../../client/core.ts'
import { useCall } from '../../client/queries.ts'
import { Failure } from '../../ui/notice.tsx'
/** Puts this trace in the suite's next brief, with its patch or screenshot and its notes for the buyer. */
export function ExampleChoice({ trace: { suite, traceId, split } }: { trace: TraceDetail }): ReactNode {
  const draft = useCall('briefs.draft', { suite }, { fresh: true })
  const choose = useMutation({
    async mutationFn(isChosen: boolean) {
      const saved = await call('briefs.draft', { suite })
      const others = saved.examples.filter((each) => each !== traceId)
      await call('briefs.saveDraft', {
        suite,
        draft: { ...saved, examples: isChosen ? [...others, traceId] : others },
      })
      await draft.refetch()
    },
  })
  const isChosen = choose.isPending ? choose.variables : (draft.data?.examples.includes(traceId) ?? false)
  return (
    <div className="section stack tight">
      <label className="choice">
        <input type="checkbox" checked={isChosen} onChange={(event) => choose.mutate(event.target.checked)} />
        Use as an example in the brief
      </label>
      {isChosen && split === 'holdout' && (
        <p className="muted small">Only the edition for the tasks' owner shows a holdout.</p>
      )}
      <Failure error={choose.error} />
    </div>
  )
}
