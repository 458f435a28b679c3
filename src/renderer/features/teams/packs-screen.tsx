import './teams.css'
import { PackageOpen, UserPlus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { SuiteSummary } from '#shared/api/suites.ts'
import type { PackLogEntry, Received, RosterEntry } from '#shared/api/teams.ts'
import { showCount, showTime } from '#shared/display.ts'
import { PACK_EVENT_LABELS } from '#shared/team-summaries.ts'
import { openSuite } from '../../app/navigation.ts'
import { useCall } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Card } from '../../ui/card.tsx'
import { Loaded } from '../../ui/loaded.tsx'
import { ExportGradesDialog, ImportGradesDialog } from './grade-table-dialogs.tsx'
import { EnrolDialog, IdentityCard } from './identities.tsx'
import { MakePackDialog, ReturnPackDialog } from './pack-dialogs.tsx'
import { openPackDialog } from './pack-store.ts'
import { ShortTable } from './short-table.tsx'

type Opened =
  | { kind: 'enrol' }
  | { kind: 'import' | 'export' | 'return'; suite: string }
  | { kind: 'make'; suite: string; to: string }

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
            A pack carries traces to one reviewer, or their grades back. It is signed and encrypted, so any
            route will do.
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
          {(people) => <Roster people={people} suite={isOwn ? suite?.id : undefined} open={open} />}
        </Loaded>
        <Loaded query={packs}>{({ log }) => log.length > 0 && <Log log={log} />}</Loaded>
      </div>
      {opened?.kind === 'enrol' && <EnrolDialog onClose={onClose} />}
      {opened?.kind === 'make' && <MakePackDialog suite={opened.suite} to={opened.to} onClose={onClose} />}
      {opened?.kind === 'return' && <ReturnPackDialog suite={opened.suite} onClose={onClose} />}
      {opened?.kind === 'import' && <ImportGradesDialog suite={opened.suite} onClose={onClose} />}
      {opened?.kind === 'export' && <ExportGradesDialog suite={opened.suite} onClose={onClose} />}
    </div>
  )
}

function Work({ received, open }: { received: Received[]; open: Open }): ReactNode {
  return (
    <Card
      title="Sent to you"
      hint="Return your grades as often as you like: each pack holds all of them."
      flush
    >
      <ShortTable label="Sent to you" headers={['Suite', 'Graded:', 'Next:']} items={received}>
        {({ suite, title, graded, traces }) => (
          <tr key={suite}>
            <td className="wrap">{title}</td>
            <td className="figure">
              {showCount(graded)} of {showCount(traces)}
            </td>
            <td>
              <div className="row end">
                <Button onClick={() => openSuite(suite, { name: 'queues' })}>Review</Button>
                <Button onClick={() => open({ kind: 'return', suite })}>Return grades</Button>
              </div>
            </td>
          </tr>
        )}
      </ShortTable>
    </Card>
  )
}

function Roster({ people, suite, open }: { people: RosterEntry[]; suite?: string; open: Open }): ReactNode {
  const action = (
    <Button icon={UserPlus} onClick={() => open({ kind: 'enrol' })}>
      Enrol a reviewer
    </Button>
  )
  return (
    <Card title="People" hint="This vault accepts packs from these keys only." action={action} flush>
      {people.length === 0 ? (
        <p className="section muted">
          Nobody is enrolled. Ask each reviewer for their identity file, and enrol it here.
        </p>
      ) : (
        <ShortTable
          label="People"
          headers={['Name', 'Fingerprint', 'Traces sent:', 'Returned:', ...(suite ? ['Pack:'] : [])]}
          items={people}
        >
          {({ name, fingerprint, holds, returned }) => (
            <tr key={fingerprint}>
              <td className="wrap">{name}</td>
              <td>
                <code className="wrap">{fingerprint}</code>
              </td>
              <td className="figure">{showCount(holds)}</td>
              <td className="figure">{showCount(returned)}</td>
              {suite && (
                <td className="figure">
                  <Button
                    aria-label={`Make a pack for ${name}`}
                    onClick={() => open({ kind: 'make', suite, to: name })}
                  >
                    Make a pack
                  </Button>
                </td>
              )}
            </tr>
          )}
        </ShortTable>
      )}
    </Card>
  )
}

function Log({ log }: { log: PackLogEntry[] }): ReactNode {
  return (
    <Card title="Latest packs" flush>
      <ShortTable label="Latest packs" headers={['When', 'Pack', 'Suite', 'Traces:']} items={log}>
        {({ at, event, person, suite, traces }) => (
          <tr key={at + event + person}>
            <td>{showTime(at)}</td>
            <td className="wrap">
              {PACK_EVENT_LABELS[event]} {person}
            </td>
            <td className="wrap">{suite}</td>
            <td className="figure">{showCount(traces)}</td>
          </tr>
        )}
      </ShortTable>
    </Card>
  )
}
