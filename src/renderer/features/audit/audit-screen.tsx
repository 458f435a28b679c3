import './audit.css'
import { Gauge } from 'lucide-react'
import { type ReactNode, useMemo, useState } from 'react'
import { FINDING_LABELS, type SuiteAudit, type TaskAudit } from '#shared/model/audit.ts'
import { counted, showCount, showScore } from '#shared/text/display.ts'
import { go } from '../../app/navigation.ts'
import { useJobCall } from '../../client/jobs.ts'
import { Button } from '../../ui/button.tsx'
import { Empty } from '../../ui/empty.tsx'
import { Select } from '../../ui/field.tsx'
import { Notice } from '../../ui/notice.tsx'
import { VirtualList } from '../../ui/virtual-list.tsx'
import { Worked } from '../../ui/worked.tsx'

const ORDERS = {
  findings: (a: TaskAudit, b: TaskAudit) =>
    b.findings.length - a.findings.length || Number(a.quality) - Number(b.quality),
  quality: (a: TaskAudit, b: TaskAudit) => Number(a.quality) - Number(b.quality),
  suite: () => 0,
}

const HEADING = (
  <div className="list-row heading">
    <span>Task</span>
    <span className="figure">Quality</span>
    <span className="after-figures">What is wrong</span>
    <span>Decision</span>
  </div>
)

export function AuditScreen({ suite }: { suite: string }): ReactNode {
  return (
    <Worked query={useJobCall('audit.suite', { suite })} label="Auditing the tasks">
      {(audit) =>
        audit.tasks.length > 0 ? (
          <AuditList {...audit} />
        ) : (
          <Empty
            icon={Gauge}
            title="There is nothing to audit yet"
            action={
              <Button kind="primary" onClick={() => go({ name: 'tasks' })}>
                Add tasks
              </Button>
            }
          >
            Each task gets a quality figure, and findings once it has traces.
          </Empty>
        )
      }
    </Worked>
  )
}

function AuditList({ tasks, findings }: SuiteAudit): ReactNode {
  const [order, setOrder] = useState<keyof typeof ORDERS>('findings')
  const sorted = useMemo(() => tasks.toSorted(ORDERS[order]), [tasks, order])
  return (
    <div className="with-bar">
      <header className="bar stack">
        <div className="row">
          <h1>Audit</h1>
          <span className="muted spacer">
            Findings on {showCount(tasks.filter((task) => task.findings.length > 0).length)} of{' '}
            {counted(tasks.length, 'task')}. Quality runs from 0 to 100.
          </span>
          <span>
            <Select
              aria-label="Order"
              value={order}
              onChange={setOrder}
              options={[
                ['findings', 'Most findings first'],
                ['quality', 'Lowest quality first'],
                ['suite', "In the suite's order"],
              ]}
            />
          </span>
        </div>
        {findings.length > 0 && (
          <Notice tone="warn">{findings.map(({ message }) => message).join('\n')}</Notice>
        )}
      </header>
      <VirtualList
        label="Audited tasks"
        items={sorted}
        rowHeight={36}
        columns="minmax(0, 2fr) 52px minmax(0, 5fr) 60px"
        heading={HEADING}
      >
        {(task) => <Row audit={task} />}
      </VirtualList>
    </div>
  )
}

function Row({ audit }: { audit: TaskAudit }): ReactNode {
  const { task, quality, findings, decision, uncounted, verdict, advice, weakest } = audit
  const trouble = findings[0]?.message ?? (weakest ? `Nothing serious. ${advice}` : 'Nothing was found.')
  return (
    <button
      type="button"
      className="list-row"
      title={`${verdict} ${trouble}`}
      onClick={() => go({ name: 'task', task, tab: 'audit' })}
    >
      <span className="row">
        <span className="clip">{task}</span>
        {uncounted && <span className="badge">Not counted</span>}
      </span>
      <strong className="figure">{showScore(quality)}</strong>
      <span className="row clip after-figures">
        {findings.map(({ kind }) => (
          <span key={kind} className="badge warn">
            {FINDING_LABELS[kind]}
          </span>
        ))}
        <span className={`clip ${findings.length > 0 ? '' : 'muted'}`}>{trouble}</span>
      </span>
      <span className="muted">{decision}</span>
    </button>
  )
}
