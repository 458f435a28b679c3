import { Check, X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { TestGroup } from '#shared/trace.ts'
import { useCall } from '../../client/queries.ts'
import { Loaded } from '../../ui/loaded.tsx'
import { VirtualList } from '../../ui/virtual-list.tsx'

type Line = { kind: 'group'; group: TestGroup } | { kind: 'test'; name: string; passed: boolean }

export function TestResults({ traceId }: { traceId: string }): ReactNode {
  return (
    <Loaded query={useCall('traces.tests', { traceId })}>
      {(groups) => (
        <VirtualList
          label="Tests"
          items={groups.flatMap(linesOf)}
          rowHeight={36}
          columns="auto minmax(0, 1fr)"
        >
          {(line) => <LineView line={line} />}
        </VirtualList>
      )}
    </Loaded>
  )
}

/** Failures come first: they are what a reviewer is looking for. */
function linesOf(group: TestGroup): Line[] {
  const tests = (names: string[], passed: boolean): Line[] =>
    names.map((name) => ({ kind: 'test', name, passed }))
  return [{ kind: 'group', group }, ...tests(group.failed, false), ...tests(group.passed, true)]
}

function LineView({ line }: { line: Line }): ReactNode {
  if (line.kind === 'test') {
    return (
      <div className="list-row">
        {line.passed ? (
          <Check className="good" aria-label="Passed" />
        ) : (
          <X className="bad" aria-label="Failed" />
        )}
        <code className="clip" title={line.name}>
          {line.name}
        </code>
      </div>
    )
  }
  const { name, passed, failed } = line.group
  return (
    <div className="list-row" style={{ background: 'var(--surface-2)' }}>
      <h2>{name}</h2>
      <span className={`badge ${failed.length > 0 ? 'bad' : 'good'}`}>
        {passed.length} of {passed.length + failed.length} passed
      </span>
    </div>
  )
}
