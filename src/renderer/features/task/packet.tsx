import type { ReactNode } from 'react'
import type { TaskDetail } from '#shared/api/tasks.ts'
import { DECIDER_LABELS } from '#shared/model/ledger.ts'
import { PROSE_FIELDS, type TaskPacket } from '#shared/model/task.ts'
import { counted, showScore, UNKNOWN } from '#shared/text/display.ts'
import { Card } from '../../ui/card.tsx'
import { Facts } from '../../ui/facts.tsx'
import { LongText } from '../../ui/long-text.tsx'
import { CodingCard } from './coding-card.tsx'

const FILES_IN_SIGHT = 5

/** What the author wants a reviewer to look for. */
export function guidanceOf(packet: TaskPacket): [string, ReactNode][] {
  const evidence = packet.expectedEvidence?.map((item) => `• ${item}`).join('\n')
  return [
    ...PROSE_FIELDS.map(([field, name]) => [name, packet[field]] as const),
    ['Expected evidence', evidence] as const,
  ].map(([name, text]) => [name, text ? <LongText key={name} text={text.trim()} limit={350} /> : undefined])
}

export function Packet({ task: { packet, rows } }: { task: TaskDetail }): ReactNode {
  const files = packet.files?.map(({ path, bytes, input, sha256 }) => (
    <div key={path} title={`SHA-256 ${sha256}`}>
      <code>{path}</code>{' '}
      <span className="muted small">
        {counted(bytes, 'byte')}, {input ? 'given to the model' : 'not given to the model'}
      </span>
    </div>
  ))
  const guidance = guidanceOf(packet)
  return (
    <>
      <Card title="Prompt">
        {packet.prompt ? (
          <LongText text={packet.prompt.trim()} limit={1400} />
        ) : (
          <p className="muted">The import that made this task held no prompt.</p>
        )}
        <Facts
          facts={[
            [
              'Files',
              files && files.length > FILES_IN_SIGHT ? (
                <details key="files">
                  <summary>{counted(files.length, 'file')}</summary>
                  {files}
                </details>
              ) : (
                files
              ),
            ],
          ]}
        />
      </Card>
      {guidance.some(([, text]) => text) && (
        <Card title="For reviewers" hint="Never sent to the model.">
          <Facts facts={guidance} />
        </Card>
      )}
      {packet.coding && <CodingCard coding={packet.coding} />}
      {rows.length > 0 && (
        <Card
          title="Checks"
          flush
          hint={
            packet.passMark
              ? `A trace passes with ${packet.passMark} points${packet.coding ? ' and every required test' : ''}.`
              : 'A trace passes when it earns every point.'
          }
        >
          <table className="table wrap">
            <thead>
              <tr>
                <th>Asks</th>
                <th>Component</th>
                <th>Decided by</th>
                <th className="figure">Points</th>
              </tr>
            </thead>
            <tbody>
              {rows.map((row) => (
                <tr key={row.check}>
                  <td>{row.description}</td>
                  <td className="muted">{row.component ?? UNKNOWN}</td>
                  <td className="muted">{DECIDER_LABELS[row.decidedBy]}</td>
                  <td className="figure">{showScore(row.weight)}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </Card>
      )}
    </>
  )
}
