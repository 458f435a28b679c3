import { Plus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Agent } from '#shared/api/agents.ts'
import { agentLabel } from '#shared/text/agent-entries.ts'
import { showCost } from '#shared/text/display.ts'
import { useJob } from '../../client/jobs.ts'
import { useCall } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Card } from '../../ui/card.tsx'
import { JobProgress } from '../../ui/job-progress.tsx'
import { Loaded } from '../../ui/loaded.tsx'
import { Failure, Notice } from '../../ui/notice.tsx'
import { AgentDialog } from './agent-dialog.tsx'

export function AgentsSection(): ReactNode {
  const agents = useCall('agents.list', {})
  const [adding, setAdding] = useState(false)
  return (
    <Card
      title="Agents"
      hint="A vendor's own program works in the sandbox, and never sees your key."
      action={
        <Button icon={Plus} onClick={() => setAdding(true)}>
          Add an agent
        </Button>
      }
    >
      <Loaded query={agents}>
        {(all) =>
          all.length === 0 ? (
            <p className="muted">
              Add Claude Code, Codex CLI, mini-swe-agent or a command, to run on repository tasks.
            </p>
          ) : (
            all.map((agent) => <AgentRow key={agent.name} agent={agent} />)
          )
        }
      </Loaded>
      {adding && <AgentDialog onClose={() => setAdding(false)} />}
    </Card>
  )
}

function AgentRow({ agent }: { agent: Agent }): ReactNode {
  const check = useJob('agents.check')
  const [editing, setEditing] = useState(false)
  return (
    <section className="ledger-row stack" aria-label={`Agent ${agent.name}`}>
      <div className="row">
        <div className="spacer clip">
          <strong>{agentLabel(agent)}</strong>
          <p className="muted small clip">
            May call {agent.models.join(', ')}
            {agent.attemptCapUsd !== null && `, for ${showCost(agent.attemptCapUsd)} an attempt`}
          </p>
        </div>
        <Button disabled={check.isPending} onClick={() => check.mutate({ name: agent.name })}>
          Check
        </Button>
        <Button onClick={() => setEditing(true)}>Edit</Button>
      </div>
      {check.isPending && <JobProgress tracked={check.tracked} label="Starting it" />}
      <Failure error={check.error} />
      {check.data && (
        <Notice tone="good">
          {check.data.versionCommand
            ? `It starts in the sandbox, as version ${check.data.version}.`
            : 'Its programs were found. Its version is the one that you stated.'}
        </Notice>
      )}
      {editing && <AgentDialog agent={agent} onClose={() => setEditing(false)} />}
    </section>
  )
}
