import { ArrowLeft, Copy, Pencil } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { SuiteSummary } from '#shared/api/suites.ts'
import type { Exposure, TaskDetail } from '#shared/api/tasks.ts'
import { DRAWN_FROM_LABELS, isRetired, showPins } from '#shared/model/task.ts'
import { counted, showTime } from '#shared/text/display.ts'
import { disclosedVersion } from '#shared/text/suite-summaries.ts'
import { backTo, go, stay } from '../../app/navigation.ts'
import { useCall } from '../../client/queries.ts'
import { Advanced } from '../../ui/advanced.tsx'
import { SplitBadge } from '../../ui/badges.tsx'
import { Button } from '../../ui/button.tsx'
import { Facts } from '../../ui/facts.tsx'
import { Term } from '../../ui/glossary.tsx'
import { Loaded } from '../../ui/loaded.tsx'
import { Menu } from '../../ui/menu.tsx'
import { ScrollRegion } from '../../ui/scroll-region.tsx'
import { TaskAuditPane } from '../audit/task-audit.tsx'
import { Masked } from '../holdouts/masked.tsx'
import { ReplayDialog } from '../runs/replay-dialog.tsx'
import { AcceptanceSection } from './acceptance.tsx'
import { Attempts } from './attempts.tsx'
import { JudgeDial } from './judge-dial.tsx'
import { Packet } from './packet.tsx'
import { RenameDialog } from './rename-dialog.tsx'
import { CopyDialog, DiscloseDialog } from './task-dialogs.tsx'

export function TaskScreen({
  suite,
  id,
  tab,
}: {
  suite: SuiteSummary
  id: string
  tab?: 'audit'
}): ReactNode {
  return (
    <Loaded query={useCall('tasks.get', { suite: suite.id, task: id }, { fresh: true })}>
      {(task) => (
        <div className="with-aside">
          <div className="with-bar">
            <div>
              <Header suite={suite} task={task} />
              <nav className="tab-list sub-tabs" aria-label="Task">
                {([undefined, 'audit'] as const).map((each) => (
                  <button
                    key={each ?? 'packet'}
                    type="button"
                    className="tab"
                    aria-current={each === tab ? 'page' : undefined}
                    onClick={() => stay({ screen: { name: 'task', task: id, tab: each } })}
                  >
                    {each ? 'Quality and findings' : 'Prompt and checks'}
                  </button>
                ))}
              </nav>
            </div>
            {tab === 'audit' ? (
              <TaskAuditPane suite={suite.id} task={id} masked={task.masked} />
            ) : task.masked ? (
              <Masked suite={suite.id} task={id} />
            ) : (
              <ScrollRegion label="Prompt and checks">
                <div className="page stack loose">
                  <Packet task={task} />
                  <Attempts suite={suite.id} task={id} />
                  {task.judgeShare.dial.kind === 'on' && (
                    <Advanced>
                      <JudgeDial share={task.judgeShare} />
                    </Advanced>
                  )}
                </div>
              </ScrollRegion>
            )}
          </div>
          <aside>
            <ScrollRegion label="Details">
              <Details task={task} />
            </ScrollRegion>
          </aside>
        </div>
      )}
    </Loaded>
  )
}

function Header({ suite, task }: { suite: SuiteSummary; task: TaskDetail }): ReactNode {
  const [dialog, setDialog] = useState<'copy' | 'rename' | 'disclose' | 'replay' | null>(null)
  const props = { suite: suite.id, task: task.id, onClose: () => setDialog(null) }
  const more: (false | [string, () => void])[] = [
    ['Replay its traces', () => setDialog('replay')],
    !task.packet.reference && ['Copy', () => setDialog('copy')],
    !task.lastSealed &&
      task.traces === 0 &&
      !task.packet.reference && ['Rename or delete', () => setDialog('rename')],
    task.lastSealed !== null && ['Disclose it to a buyer', () => setDialog('disclose')],
  ]
  return (
    <header className="bar row">
      <Button
        kind="quiet"
        icon={ArrowLeft}
        aria-label="Back to the tasks"
        onClick={() => backTo({ name: 'tasks' }, 'tasks')}
      />
      <h1 className="clip">{task.title ?? task.id}</h1>
      {task.packet.reference && <span className="badge">Reference, read-only</span>}
      <span className="spacer" />
      {!task.masked && (
        <>
          <Menu label="More" items={more.filter((item) => item !== false)} />
          {task.packet.reference && (
            <Button icon={Copy} onClick={() => setDialog('copy')}>
              Copy to edit
            </Button>
          )}
          {!task.packet.reference && !isRetired(task.packet) && task.traces > 0 && (
            <Button onClick={() => go({ name: 'task-editor', task: null, replaces: task.id })}>
              Retire and replace
            </Button>
          )}
          {!task.packet.reference && (
            <Button icon={Pencil} onClick={() => go({ name: 'task-editor', task: task.id })}>
              Edit
            </Button>
          )}
        </>
      )}
      {dialog === 'replay' && <ReplayDialog {...props} />}
      {dialog === 'rename' && <RenameDialog {...props} />}
      {dialog === 'copy' && <CopyDialog {...props} />}
      {dialog === 'disclose' && task.lastSealed && (
        <DiscloseDialog
          {...props}
          writes={disclosedVersion(task.lastSealed, task.lastSealed.taskVersion < task.version)}
        />
      )}
    </header>
  )
}

function Details({ task }: { task: TaskDetail }): ReactNode {
  const { packet, chain } = task
  const acceptance = task.acceptance && <AcceptanceSection acceptance={task.acceptance} />
  const hasRoles = task.acceptance?.attestations.some(({ role }) => role !== 'author')
  return (
    <>
      <section className="section stack">
        <h2>Task</h2>
        <Facts
          facts={[
            ['Id', <code key="id">{task.id}</code>],
            ['Version', task.version],
            ['Split', <SplitBadge key="split" split={task.split} />],
            ['Sealed in', sealsOf(task)],
            ['Public title', packet.publicTitle],
            ['Domain', task.domain],
            ['Category', packet.category],
            ['Difficulty', task.difficulty],
            ['Source', packet.source],
            ['Drawn from', packet.drawnFrom && DRAWN_FROM_LABELS[packet.drawnFrom]],
            ['Retirement', packet.retirementStatus],
            ['Replaces', packet.replaces],
            ['Pins', showPins(packet.pins)],
          ]}
        />
      </section>
      {hasRoles && acceptance}
      {(task.split === 'holdout' || task.exposures.length > 0) && (
        <section className="section stack" aria-label="Exposures">
          <h2>
            <Term of="exposure">Exposures</Term>
          </h2>
          <ExposureList exposures={task.exposures} />
        </section>
      )}
      <div className="section flush-within">
        <Advanced>
          {!hasRoles && acceptance}
          {task.split === 'holdout' && packet.canary && (
            <p className="wrap">
              <Term of="canary">Canary</Term>: <code>{packet.canary}</code>
            </p>
          )}
          <section className="stack tight">
            <h2>
              <Term of="chain">Chain</Term>{' '}
              <span className="muted">
                · {counted(chain.links, 'link')}
                {chain.links > chain.recent.length && `, the last ${chain.recent.length} shown`}
              </span>
            </h2>
            {chain.recent.map(({ seq, kind, at, hash }) => (
              <div key={seq} className="row small">
                <span className="spacer">
                  {seq}. {kind}
                </span>
                <span className="muted figure">{showTime(at)}</span>
                <code className="muted" title={hash}>
                  {hash.slice(0, 8)}
                </code>
              </div>
            ))}
          </section>
        </Advanced>
      </div>
    </>
  )
}

function sealsOf({ sealedIn, lastSealed }: TaskDetail): string {
  if (sealedIn.length > 0) return `Suite version ${sealedIn.join(', ')}`
  return lastSealed
    ? `This text is in no seal. Suite version ${lastSealed.suiteVersion} holds version ${lastSealed.taskVersion} of the task.`
    : 'No seal'
}

function ExposureList({ exposures }: { exposures: Exposure[] }): ReactNode {
  if (exposures.length === 0) return <p className="muted">Nobody has seen it since it entered the vault.</p>
  return exposures.map(({ recipient, reason, count, lastAt }) => (
    <div key={recipient + reason} className="wrap">
      <strong>{recipient}</strong>
      <p className="muted small">
        {reason}, {counted(count, 'time')}; last on {showTime(lastAt)}
      </p>
    </div>
  ))
}
