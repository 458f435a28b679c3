import { Columns2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { TraceDetail, TraceSummary } from '#shared/model/trace.ts'
import { resultLabel } from '#shared/text/counting.ts'
import { go } from '../../app/navigation.ts'
import { useCall } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Picker } from '../../ui/picker.tsx'
export function attemptName({ model, runSeed, epoch }: TraceSummary): string {
  return `${model ?? 'Model unknown'}${runSeed !== null ? `, seed ${runSeed}` : epoch !== null ? `, epoch ${epoch}` : ''}`
}

/** Offers the other attempts at the same task. Any two traces can be picked from the list of traces. */
export function CompareButton({ trace }: { trace: TraceDetail }): ReactNode {
  const [isPicking, setPicking] = useState(false)
  const listed = useCall('traces.list', { suite: trace.suite, filter: { task: trace.task } })
  const others = listed.data?.items.filter(({ traceId }) => traceId !== trace.traceId) ?? []
  const commands = others.map((other) => ({
    label: `${attemptName(other)}: ${resultLabel(other).toLowerCase()} (${other.traceId})`,
    run: () => go({ name: 'compare', a: trace.traceId, b: other.traceId }),
  }))
  return (
    <>
      <Button
        kind="quiet"
        icon={Columns2}
        aria-label="Compare with another attempt"
        disabled={others.length === 0}
        onClick={() => setPicking(true)}
      />
      {isPicking && (
        <Picker title="Compare with" groups={[{ name: '', commands }]} onClose={() => setPicking(false)} />
      )}
    </>
  )
}
