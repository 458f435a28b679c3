import { Check, ScrollText, X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { TestGroup } from '#shared/model/trace.ts'
import { Button } from '../../ui/button.tsx'
import { Loaded } from '../../ui/loaded.tsx'
import { VirtualList } from '../../ui/virtual-list.tsx'
import { useEvidencePart } from './pane/source.ts'
import { GradingNotes, Log } from './playback/grading.tsx'

type Line = { kind: 'group'; group: TestGroup } | { kind: 'test'; name: string; passed: boolean }

export function TestResults(): ReactNode {
  const grading = useEvidencePart('playback').data?.grading
  const [showsLog, setShowsLog] = useState(false)
  const list = (
    <Loaded query={useEvidencePart('tests')}>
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
  if (!grading) return list
  return (
    <div className="with-bar">
      <header className="bar stack">
        <div className="row">
          <span className="muted spacer">Run in a fresh copy. A test that didn't report has not passed.</span>
          <Button icon={ScrollText} aria-pressed={showsLog} onClick={() => setShowsLog(!showsLog)}>
            Log
          </Button>
        </div>
        <GradingNotes grading={grading} />
      </header>
      {showsLog ? <Log text={grading.log || 'No test was run.'} /> : list}
    </div>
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
