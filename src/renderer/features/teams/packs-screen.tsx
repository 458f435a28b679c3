import './teams.css'
import { PackageOpen } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { SuiteSummary } from '#shared/api/suites.ts'
import type { PackLogEntry, Received } from '#shared/api/teams.ts'
import { counted, showCount, showTime } from '#shared/text/display.ts'
import { PACK_EVENT_LABELS } from '#shared/text/team-summaries.ts'
import { openSuite } from '../../app/navigation.ts'
import { useCall } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Card } from '../../ui/card.tsx'
import { Loaded } from '../../ui/loaded.tsx'
import { PrepareDialog } from '../tasks/dialogs/acceptance-dialogs.tsx'
import { ExportGradesDialog, ImportGradesDialog } from './grade-table-dialogs.tsx'
import { IdentityCard } from './identities.tsx'
import { ReturnPackDialog } from './pack-dialogs.tsx'
import { openPackDialog, usePacks } from './pack-store.ts'
import { Roster } from './roster.tsx'
import { ShortTable } from './short-table.tsx'

type Opened = { suite: string } & (
  | { kind: 'import' | 'export' | 'prepare' }
  | { kind: 'return'; role: Received['role'] }
)

type Open = (dialog: Opened) => void

export function PacksScreen({ suite }: { suite?: SuiteSummary }): ReactNode {
  const roster = useCall('team.roster', {})
  const packs = useCall('packs.list', {})
  const [opened, open] = useState<Opened | null>(null)
  const isOwn = packs.data?.received.every((work) => work.suite !== suite?.id)
  const onClose = (): void => open(null)
  return (
    <div className="scroll">
      <div className="page stack loose">
        <div className="row">
          <h1 className="unseen">Team</h1>
          <p className="muted spacer">
            A pack carries traces or tasks to one person, or their work back. It is signed and encrypted, so
            any route will do.
          </p>
          {suite && <Button onClick={() => open({ kind: 'import', suite: suite.id })}>Import grades</Button>}
          {suite && <Button onClick={() => open({ kind: 'export', suite: suite.id })}>Export grades</Button>}
          <Button kind="primary" icon={PackageOpen} onClick={() => openPackDialog()}>
            Open a pack
          </Button>
        </div>
        {packs.data?.received[0] && <Work received={packs.data.received} open={open} />}
        <IdentityCard />
        <Loaded query={roster}>
          {(people) => <Roster people={people} suite={isOwn ? suite?.id : undefined} />}
        </Loaded>
        <Loaded query={packs}>{(listed) => listed.log.length > 0 && <Log {...listed} />}</Loaded>
      </div>
      {opened?.kind === 'prepare' && <PrepareDialog suite={{ id: opened.suite }} onClose={onClose} />}
      {opened?.kind === 'return' && (
        <ReturnPackDialog suite={opened.suite} role={opened.role} onClose={onClose} />
      )}
      {opened?.kind === 'import' && <ImportGradesDialog suite={opened.suite} onClose={onClose} />}
      {opened?.kind === 'export' && <ExportGradesDialog suite={opened.suite} onClose={onClose} />}
    </div>
  )
}

function Work({ received, open }: { received: Received[]; open: Open }): ReactNode {
  return (
    <Card
      title="Sent to you"
      hint="Return your work as often as you like, and purge a job once it is finished."
      flush
    >
      <ShortTable label="Sent to you" headers={['Suite', 'Work:', 'Next:']} items={received}>
        {({ suite, title, graded, traces, role, tasks }) => (
          <tr key={suite}>
            <td className="wrap">{title}</td>
            <td className="figure">
              {role
                ? `${counted(tasks, 'task')}, as ${role}`
                : `${showCount(graded)} of ${showCount(traces)} graded`}
            </td>
            <td>
              <div className="row end">
                <Button onClick={() => openSuite(suite, { name: role ? 'tasks' : 'queues' })}>Review</Button>
                {role && <Button onClick={() => open({ kind: 'prepare', suite })}>Prepare</Button>}
                <Button onClick={() => open({ kind: 'return', suite, role })}>
                  {role ? 'Return a result' : 'Return grades'}
                </Button>
                <Button onClick={() => usePacks.setState({ purging: suite })}>Purge</Button>
              </div>
            </td>
          </tr>
        )}
      </ShortTable>
    </Card>
  )
}

function Log({ log, received }: { log: PackLogEntry[]; received: Received[] }): ReactNode {
  return (
    <Card title="Latest packs" flush>
      <ShortTable label="Latest packs" headers={['When', 'Pack', 'Suite', 'Items:']} items={log}>
        {({ at, event, person, suite, traces }) => (
          <tr key={at + event + person}>
            <td>{showTime(at)}</td>
            <td className="wrap">
              {PACK_EVENT_LABELS[event]} {person}
            </td>
            <td className="wrap">{received.find((work) => work.suite === suite)?.title ?? suite}</td>
            <td className="figure">{showCount(traces)}</td>
          </tr>
        )}
      </ShortTable>
    </Card>
  )
}
