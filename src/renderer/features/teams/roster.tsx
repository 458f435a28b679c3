import { UserPlus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { RosterEntry } from '#shared/api/teams.ts'
import { counted, showCount } from '#shared/text/display.ts'
import { showWork } from '#shared/text/team-summaries.ts'
import { Button } from '../../ui/button.tsx'
import { Card } from '../../ui/card.tsx'
import { Menu } from '../../ui/menu.tsx'
import { EnrolDialog } from './identities.tsx'
import { MemberDialog, ReassignDialog, RevokeDialog } from './member-dialogs.tsx'
import { MakePackDialog, SendTasksDialog } from './pack-dialogs.tsx'
import { ShortTable } from './short-table.tsx'

type Action = 'show' | 'make' | 'tasks' | 'reassign' | 'revoke'

const HEADERS = ['Name', 'Holds:', 'Returned:', 'Unfinished:', 'Has seen:', 'Next:']

/** `suite` is the one whose traces and tasks can be sent, if any. */
export function Roster({ people, suite }: { people: RosterEntry[]; suite?: string }): ReactNode {
  const [opened, open] = useState<{ action: Action; name: string } | { action: 'enrol' } | null>(null)
  const onClose = (): void => open(null)
  const action = (
    <Button icon={UserPlus} onClick={() => open({ action: 'enrol' })}>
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
        <ShortTable label="People" headers={HEADERS} items={people}>
          {(person) => (
            <Row
              key={person.fingerprint}
              person={person}
              canSend={suite !== undefined && !person.revokedAt}
              choose={(chosen) => open({ action: chosen, name: person.name })}
            />
          )}
        </ShortTable>
      )}
      {opened?.action === 'enrol' && <EnrolDialog onClose={onClose} />}
      {opened?.action === 'show' && <MemberDialog name={opened.name} onClose={onClose} />}
      {opened?.action === 'make' && suite && (
        <MakePackDialog suite={suite} to={opened.name} onClose={onClose} />
      )}
      {opened?.action === 'tasks' && suite && (
        <SendTasksDialog suite={suite} to={opened.name} onClose={onClose} />
      )}
      {opened?.action === 'reassign' && (
        <ReassignDialog name={opened.name} people={people} onClose={onClose} />
      )}
      {opened?.action === 'revoke' && <RevokeDialog name={opened.name} onClose={onClose} />}
    </Card>
  )
}

function Row({
  person,
  canSend,
  choose,
}: {
  person: RosterEntry
  canSend: boolean
  choose(action: Action): void
}): ReactNode {
  const { name, revokedAt, unfinished, seen, jobs } = person
  const offered: [label: string, action: Action, isOffered: boolean][] = [
    ['Show jobs and exposures', 'show', true],
    ['Send tasks to verify', 'tasks', canSend],
    ['Reassign unfinished work', 'reassign', unfinished > 0],
    ['Revoke the key', 'revoke', !revokedAt],
  ]
  return (
    <tr>
      <td>
        <div className="row">
          <button type="button" className="link wrap" onClick={() => choose('show')}>
            {name}
          </button>
          {revokedAt && <span className="badge bad">Revoked</span>}
          {jobs.length > 0 && jobs.every(({ purgedAt }) => purgedAt) && (
            <span className="badge">Says purged</span>
          )}
        </div>
      </td>
      <td className="figure">{showWork(person.holds, person.holdsTasks)}</td>
      <td className="figure">{showWork(person.returned, person.returnedTasks)}</td>
      <td className="figure">{showCount(unfinished)}</td>
      <td className="figure">{counted(seen, 'holdout')}</td>
      <td>
        <div className="row end">
          {canSend && (
            <Button aria-label={`Make a pack for ${name}`} onClick={() => choose('make')}>
              Make a pack
            </Button>
          )}
          <Menu
            label="More"
            items={offered
              .filter(([, , isOffered]) => isOffered)
              .map(([label, action]) => [label, () => choose(action)])}
          />
        </div>
      </td>
    </tr>
  )
}
