import { Import } from 'lucide-react'
import type { ReactNode } from 'react'
import { go, openSuiteDialog } from '../../app/navigation.ts'
import { Button } from '../../ui/button.tsx'
import { Empty } from '../../ui/empty.tsx'
import { openImport } from '../import/import-store.ts'

export function FirstSteps({ hasSuite }: { hasSuite: boolean }): ReactNode {
  const actions = (
    <>
      <Button kind="primary" onClick={() => openImport()}>
        Import traces…
      </Button>
      {hasSuite ? (
        <>
          <Button onClick={() => go({ name: 'runs' })}>Run models</Button>
          <Button onClick={() => go({ name: 'tasks' })}>See the tasks</Button>
        </>
      ) : (
        <>
          <Button onClick={() => openSuiteDialog('new')}>Write a new suite</Button>
          <Button onClick={() => openSuiteDialog('folder')}>Add a suite folder</Button>
          <Button onClick={() => openSuiteDialog('list')}>Add a task list</Button>
          <Button onClick={() => openSuiteDialog('history')}>Mine a repository</Button>
          <Button onClick={() => openSuiteDialog('commit')}>Start from a commit</Button>
          <Button onClick={() => go({ name: 'packs' })}>Review for a team</Button>
        </>
      )}
    </>
  )
  return (
    <Empty icon={Import} title="Bring in your first traces" action={actions}>
      Drop files or folders anywhere in this window: what Inspect, Harbor, promptfoo, OpenHands or another
      harness wrote, or a table with a task and a model in each row.
    </Empty>
  )
}
