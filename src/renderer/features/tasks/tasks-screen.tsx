import { FolderOpen, ListChecks, Plus, Stamp } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { SuiteSummary } from '#shared/api/suites.ts'
import type { TaskRow } from '#shared/api/tasks.ts'
import { counted, showCount, showTime, UNKNOWN } from '#shared/text/display.ts'
import { go, openSuiteDialog } from '../../app/navigation.ts'
import { useCall, usePages } from '../../client/queries.ts'
import { SplitBadge } from '../../ui/badges.tsx'
import { Button } from '../../ui/button.tsx'
import { Empty } from '../../ui/empty.tsx'
import { Loading, Unloaded } from '../../ui/loaded.tsx'
import { Menu } from '../../ui/menu.tsx'
import { VirtualList } from '../../ui/virtual-list.tsx'
import { AcceptanceBadge } from '../task/acceptance.tsx'
import { AcceptDialog, AttestDialog, PrepareDialog, ReplicateDialog } from './dialogs/acceptance-dialogs.tsx'
import { AddFolderDialog } from './dialogs/add-folder-dialog.tsx'
import type { SuiteDialogProps } from './dialogs/dialog-props.ts'
import { ExposuresDialog, ScanDialog, SealDialog } from './dialogs/holdout-dialogs.tsx'
import { PublishDialog } from './dialogs/publish-dialog.tsx'
import { CheckDialog, ScoreDialog } from './dialogs/scoring-dialogs.tsx'
import { SuiteFormDialog } from './dialogs/suite-form-dialog.tsx'
import { Drafts } from './drafts.tsx'

type SuiteDialog = (props: SuiteDialogProps) => ReactNode

const ACTIONS: [label: string, dialog: SuiteDialog][] = [
  ['Check', CheckDialog],
  ['Score', ScoreDialog],
  ['Seal', SealDialog],
  ['Scan', ScanDialog],
  ['Exposures', ExposuresDialog],
  ['Publish', PublishDialog],
]

const ACCEPTANCE: typeof ACTIONS = [
  ['Prepare dependencies', PrepareDialog],
  ['Replicate the grading', ReplicateDialog],
  ['Sign for a role', AttestDialog],
  ['Record a signed result', AcceptDialog],
]

const HEADING = (
  <div className="list-row heading">
    {['Task', 'Split', 'Domain', 'Difficulty', 'Acceptance'].map((name) => (
      <span key={name}>{name}</span>
    ))}
    {['Version', 'Traces', 'Seen by'].map((name) => (
      <span key={name} className="figure">
        {name}
      </span>
    ))}
  </div>
)

export function TasksScreen({ suite }: { suite: SuiteSummary }): ReactNode {
  const tasks = usePages('tasks.list', { suite: suite.id })
  const [open, setOpen] = useState<{ Dialog: SuiteDialog } | null>(null)
  const drafts = useCall('tasks.mined', { suite: suite.id }).data ?? []
  const [showsAll, setShowsAll] = useState(false)
  const fromHistory = (): void => openSuiteDialog('history')
  const fromCommit = (): void => openSuiteDialog('commit')
  const starters = (
    <>
      {suite.tasks === 0 && <Button onClick={fromHistory}>Mine a repository</Button>}
      {suite.tasks === 0 && <Button onClick={fromCommit}>New task from a commit</Button>}
      <Button icon={FolderOpen} onClick={() => setOpen({ Dialog: AddFolderDialog })}>
        Add a suite folder
      </Button>
      <Button kind="primary" icon={Plus} onClick={() => go({ name: 'task-editor', task: null })}>
        New task
      </Button>
    </>
  )
  return (
    <div className="with-bar">
      <header className="bar row">
        <h1 className="unseen">Tasks</h1>
        <Button onClick={() => setOpen({ Dialog: SuiteFormDialog })}>
          Version {suite.version} and rubric
        </Button>
        <span
          className={`badge ${suite.seal ? 'good' : ''}`}
          title={suite.seal ? `${showTime(suite.seal.sealedAt)}, root ${suite.seal.root}` : undefined}
        >
          <Stamp />
          {suite.seal ? 'Sealed' : 'Not sealed'}
        </span>
        {drafts.length > 0 && (
          <Button aria-pressed={!showsAll} onClick={() => setShowsAll(!showsAll)}>
            {counted(drafts.length, 'draft')}
          </Button>
        )}
        <span className="spacer" />
        {suite.tasks > 0 &&
          ACTIONS.map(([label, Dialog]) => (
            <Button key={label} kind="quiet" onClick={() => setOpen({ Dialog })}>
              {label}
            </Button>
          ))}
        {suite.tasks > 0 && (
          <Menu
            label="More"
            items={[
              ['Mine a repository', fromHistory],
              ['New task from a commit', fromCommit],
              ...ACCEPTANCE.map(([label, Dialog]): [string, () => void] => [
                label,
                () => setOpen({ Dialog }),
              ]),
            ]}
          />
        )}
        {suite.tasks > 0 && starters}
      </header>
      {tasks.error ? (
        <Unloaded query={tasks} />
      ) : drafts.length > 0 && !showsAll ? (
        <Drafts suite={suite.id} drafts={drafts} />
      ) : suite.tasks === 0 ? (
        <Empty icon={ListChecks} title="This suite has no tasks yet" action={starters}>
          A task is a prompt with checks. It is a holdout unless you make it public.
        </Empty>
      ) : (
        <VirtualList
          label="Tasks"
          items={tasks.items}
          rowHeight={36}
          columns="minmax(0, 5fr) 96px minmax(0, 2fr) 72px 196px 64px 64px 64px"
          heading={
            <>
              {HEADING}
              {tasks.loading && (
                <div>
                  <Loading />
                </div>
              )}
            </>
          }
          onNearEnd={tasks.loadMore}
        >
          {(task) => <Row task={task} />}
        </VirtualList>
      )}
      {open && <open.Dialog suite={suite} onClose={() => setOpen(null)} />}
    </div>
  )
}

function Row({ task }: { task: TaskRow }): ReactNode {
  return (
    <button type="button" className="list-row" onClick={() => go({ name: 'task', task: task.id })}>
      <span className="row">
        <span className="clip">
          {task.id}
          {task.title && <span className="muted"> · {task.title}</span>}
        </span>
        {task.retirementStatus && task.retirementStatus !== 'active' && (
          <span className="badge">{task.retirementStatus}</span>
        )}
      </span>
      <SplitBadge split={task.split} />
      <span className="clip muted" title={task.domain ?? undefined}>
        {task.domain ?? UNKNOWN}
      </span>
      <span className="clip muted">{task.difficulty ?? UNKNOWN}</span>
      {task.accepted === null ? (
        <span className="muted">{UNKNOWN}</span>
      ) : (
        <AcceptanceBadge accepted={task.accepted} />
      )}
      <span className="figure muted">{task.version}</span>
      <span className="figure">{showCount(task.traces)}</span>
      <span className="figure">{task.split === 'public' ? '' : task.recipients}</span>
    </button>
  )
}
