import { ListChecks, Plus, Stamp } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { SuiteSummary } from '#shared/api/suites.ts'
import type { TaskRow } from '#shared/api/tasks.ts'
import { counted, showCount, UNKNOWN } from '#shared/text/display.ts'
import { go, openSuiteDialog } from '../../app/navigation.ts'
import { useCall, usePages } from '../../client/queries.ts'
import { SplitBadge } from '../../ui/badges.tsx'
import { Button } from '../../ui/button.tsx'
import { Empty } from '../../ui/empty.tsx'
import { GLOSSARY, Term } from '../../ui/glossary.tsx'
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

type Offered = [label: string, dialog: SuiteDialog][]

const TOOLS: Offered = [
  ['Edit the version and rubric', SuiteFormDialog],
  ['Score the stored answers again', ScoreDialog],
  ['Look for the tasks in outside text', ScanDialog],
  ['See who has seen the holdouts', ExposuresDialog],
  ['Publish the public tasks', PublishDialog],
  ['Prepare dependencies', PrepareDialog],
]

const ADVANCED: Offered = [
  ['Replicate the grading', ReplicateDialog],
  ['Sign for a role', AttestDialog],
  ['Record a signed result', AcceptDialog],
]

function Heading({ hasRoles }: { hasRoles: boolean }): ReactNode {
  return (
    <div className="list-row heading">
      {['Task', 'Split', 'Domain', 'Difficulty', hasRoles ? 'Acceptance' : ''].map((name) => (
        <span key={name}>{name}</span>
      ))}
      {['Version', 'Traces'].map((name) => (
        <span key={name} className="figure">
          {name}
        </span>
      ))}
      <span className="figure">
        <Term of="exposure">Seen by</Term>
      </span>
    </div>
  )
}

export function TasksScreen({ suite }: { suite: SuiteSummary }): ReactNode {
  const tasks = usePages('tasks.list', { suite: suite.id })
  const [open, setOpen] = useState<{ Dialog: SuiteDialog } | null>(null)
  const drafts = useCall('tasks.mined', { suite: suite.id }).data ?? []
  const [showsAll, setShowsAll] = useState(false)
  const fromHistory = (): void => openSuiteDialog('history')
  const fromCommit = (): void => openSuiteDialog('commit')
  const hasTeam = (useCall('team.roster', {}).data?.length ?? 0) > 0
  const hasRoles = hasTeam || tasks.items.some(({ accepted }) => accepted)
  const opening = (offered: Offered): [string, () => void][] =>
    offered.map(([label, Dialog]) => [label, () => setOpen({ Dialog })])
  const sources: [string, () => void][] = [
    ['Mine a repository', fromHistory],
    ['New task from a commit', fromCommit],
    ...opening([['Add a suite folder', AddFolderDialog]]),
  ]
  const newTask = (
    <Button kind="primary" icon={Plus} onClick={() => go({ name: 'task-editor', task: null })}>
      New task
    </Button>
  )
  const starters = (
    <>
      {sources.map(([label, choose]) => (
        <Button key={label} onClick={choose}>
          {label}
        </Button>
      ))}
      {newTask}
    </>
  )
  return (
    <div className="with-bar">
      <header className="bar row">
        <h1 className="unseen">Tasks</h1>
        <strong className="clip">Version {suite.version}</strong>
        <span className={`badge ${suite.seal ? 'good' : ''}`} title={GLOSSARY.seal}>
          <Stamp />
          {suite.seal ? 'Sealed' : 'Not sealed'}
        </span>
        {drafts.length > 0 && (
          <Button aria-pressed={!showsAll} onClick={() => setShowsAll(!showsAll)}>
            {counted(drafts.length, 'draft')}
          </Button>
        )}
        <span className="spacer" />
        {suite.tasks > 0 && (
          <>
            <Button onClick={() => setOpen({ Dialog: CheckDialog })}>Check the tasks</Button>
            <Button onClick={() => setOpen({ Dialog: SealDialog })}>
              {suite.seal ? 'Save the seal' : 'Seal the tasks'}
            </Button>
          </>
        )}
        <Menu
          label="More"
          items={opening(suite.tasks > 0 ? TOOLS : TOOLS.slice(0, 1))}
          advanced={suite.tasks > 0 ? opening(ADVANCED) : []}
        />
        {suite.tasks > 0 && <Menu label="Add" items={sources} />}
        {suite.tasks > 0 && newTask}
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
          keepsScroll
          columns={`minmax(0, 5fr) 96px minmax(0, 2fr) 72px ${hasRoles ? 196 : 0}px 64px 64px 64px`}
          heading={
            <>
              <Heading hasRoles={hasRoles} />
              {tasks.loading && (
                <div>
                  <Loading />
                </div>
              )}
            </>
          }
          onNearEnd={tasks.loadMore}
        >
          {(task) => <Row task={task} hasRoles={hasRoles} />}
        </VirtualList>
      )}
      {open && <open.Dialog suite={suite} onClose={() => setOpen(null)} />}
    </div>
  )
}

function Row({ task, hasRoles }: { task: TaskRow; hasRoles: boolean }): ReactNode {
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
      {task.accepted === null || !hasRoles ? (
        <span className="muted">{hasRoles && UNKNOWN}</span>
      ) : (
        <AcceptanceBadge accepted={task.accepted} />
      )}
      <span className="figure muted">{task.version}</span>
      <span className="figure">{showCount(task.traces)}</span>
      <span className="figure">{task.split === 'public' ? '' : task.recipients}</span>
    </button>
  )
}
