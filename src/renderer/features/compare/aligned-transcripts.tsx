import { type ReactNode, useState } from 'react'
import type { Page } from '#shared/api/method.ts'
import { withoutNoise } from '#shared/model/noise.ts'
import type { Step } from '#shared/model/trace.ts'
import { counted, showCount } from '#shared/text/display.ts'
import { useCall } from '../../client/queries.ts'
import { Loaded } from '../../ui/loaded.tsx'
import { VirtualRows } from '../../ui/virtual-list.tsx'
import { StepView } from '../evidence/transcript/step-view.tsx'

const MOST_STEPS = 2000

/** Ids of calls differ between any two attempts, and are no difference. */
function substance({ role, text, toolCalls = [] }: Step): string {
  return JSON.stringify([
    role,
    (role === 'tool' ? withoutNoise(text) : text).trim(),
    toolCalls.map(({ name, input }) => [name, input]),
  ])
}

export function AlignedTranscripts({ a, b }: { a: string; b: string }): ReactNode {
  const left = useCall('traces.steps', { traceId: a, limit: MOST_STEPS }, { fresh: true })
  const right = useCall('traces.steps', { traceId: b, limit: MOST_STEPS }, { fresh: true })
  return (
    <Loaded query={left}>
      {(ours) => <Loaded query={right}>{(theirs) => <Aligned sides={[ours, theirs]} />}</Loaded>}
    </Loaded>
  )
}

function Aligned({ sides }: { sides: [Page<Step>, Page<Step>] }): ReactNode {
  const [ours, theirs] = [sides[0].items, sides[1].items]
  const [showsShared, setShowsShared] = useState(false)
  const length = Math.max(ours.length, theirs.length)
  let shared = 0
  while (
    ours[shared] &&
    theirs[shared] &&
    substance(ours[shared] as Step) === substance(theirs[shared] as Step)
  )
    shared++
  const first = showsShared ? 0 : shared
  return (
    <div className="with-bar">
      <p className="section muted">
        {length === 0
          ? 'Neither trace has a transcript.'
          : shared === length
            ? 'The transcripts are the same.'
            : `They first differ at step ${showCount(shared + 1)}.`}{' '}
        {sides.some(({ next }) => next !== null) &&
          `Only the first ${showCount(MOST_STEPS)} steps are compared. `}
        {shared > 0 && (
          <button type="button" className="link" onClick={() => setShowsShared(!showsShared)}>
            {showsShared ? 'Hide' : 'Show'} the {counted(shared, 'step')} that they share
          </button>
        )}
      </p>
      <VirtualRows label="Both transcripts" count={length - first} rowHeight={90} overscan={4}>
        {(row) => (
          <div className="both-sides">
            {[ours, theirs].map((steps) => {
              const step = steps[first + row]
              return <div key={steps === ours ? 'a' : 'b'}>{step && <StepView step={step} />}</div>
            })}
          </div>
        )}
      </VirtualRows>
    </div>
  )
}
