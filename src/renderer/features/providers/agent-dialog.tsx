import { type ReactNode, useState } from 'react'
import type { Agent } from '#shared/api/agents.ts'
import {
  AGENT_TEMPLATE_NAMES,
  AGENT_TEMPLATES,
  type AgentTemplateName,
} from '#shared/model/agent-templates.ts'
import { useJob } from '../../client/jobs.ts'
import { useAction } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { ConfirmButton } from '../../ui/confirm-button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { AreaField, Form, NumberField, SelectField, TextField } from '../../ui/field.tsx'
import { JobProgress } from '../../ui/job-progress.tsx'
import { Failure } from '../../ui/notice.tsx'
import { ModelChoices, useKnownModels } from './model-choices.tsx'

type Typed = Record<'name' | 'command' | 'versionCommand' | 'version' | 'programs' | 'reads', string>

function typedOf(agent?: Agent): Typed {
  return {
    name: agent?.name ?? '',
    command: agent?.command ?? '',
    versionCommand: agent?.versionCommand ?? '',
    version: agent?.versionCommand === null ? agent.version : '',
    programs: agent?.programs.join(' ') ?? '',
    reads: agent?.reads.join('\n') ?? '',
  }
}

export function AgentDialog({ agent, onClose }: { agent?: Agent; onClose(): void }): ReactNode {
  const offered = [...new Set([...useKnownModels(), ...(agent?.models ?? [])])]
  const [template, setTemplate] = useState<AgentTemplateName | ''>('')
  const [typed, setTyped] = useState(typedOf(agent))
  const [models, setModels] = useState(agent?.models ?? [])
  const [attemptCapUsd, setAttemptCapUsd] = useState(agent?.attemptCapUsd ?? null)
  const save = useJob('agents.save')
  const remove = useAction('agents.remove')
  const field = (name: keyof Typed): { value: string; onChange(value: string): void } => ({
    value: typed[name],
    onChange: (value) => setTyped({ ...typed, [name]: value }),
  })

  function choose(chosen: AgentTemplateName | ''): void {
    setTemplate(chosen)
    if (!chosen) return
    const { command, versionCommand } = AGENT_TEMPLATES[chosen]
    const name = agent || (typed.name && typed.name !== template) ? typed.name : chosen
    setTyped({ ...typed, name, command, versionCommand, version: '' })
  }

  function submit(): void {
    const input = {
      ...typed,
      versionCommand: typed.versionCommand.trim() || undefined,
      version: typed.version.trim() || undefined,
      programs: typed.programs.split(/[\s,]+/).filter(Boolean),
      reads: typed.reads.split('\n').flatMap((line) => line.trim() || []),
    }
    save.mutate({ ...input, models, attemptCapUsd }, { onSuccess: onClose })
  }

  return (
    <Dialog
      title={agent ? `The agent ${agent.name}` : 'Add an agent'}
      description="It runs in a task's workspace, where it can reach only the models that you approve."
      busy={save.isPending}
      onClose={onClose}
    >
      <Form onSubmit={submit}>
        <div className="columns">
          <SelectField
            label="Template"
            value={template}
            onChange={choose}
            options={[
              ['', 'None'],
              ...AGENT_TEMPLATE_NAMES.map((name) => [name, AGENT_TEMPLATES[name].title] as const),
            ]}
          />
          <TextField label="Name" required disabled={agent !== undefined} {...field('name')} />
        </div>
        <AreaField
          label="Command"
          className="agent-command"
          hint={
            template
              ? AGENT_TEMPLATES[template].note
              : 'Bash, with the prompt on standard input, and $HOLDFAST_GATEWAY, $HOLDFAST_TOKEN and $HOLDFAST_MODEL.'
          }
          {...field('command')}
        />
        <div className="columns">
          <TextField
            label="Prints its version"
            placeholder="my-agent --version"
            {...field('versionCommand')}
          />
          <TextField label="Or state the version" {...field('version')} />
        </div>
        {offered.length > 0 ? (
          <ModelChoices label="Approved models" offered={offered} chosen={models} onChange={setModels} />
        ) : (
          <p className="muted">To approve a model for it, first add a provider and a model.</p>
        )}
        <details>
          <summary className="muted">Spending, programs and files</summary>
          <div className="stack">
            <div className="columns">
              <NumberField
                label="Cap on an attempt, in $"
                placeholder="None"
                initial={attemptCapUsd}
                onChange={setAttemptCapUsd}
              />
              <TextField label="More programs" placeholder="git rg" {...field('programs')} />
            </div>
            <AreaField
              label="Files and folders that it may read"
              hint="One full path on each line. Never a suite's folder."
              {...field('reads')}
            />
          </div>
        </details>
        {save.isPending && <JobProgress tracked={save.tracked} label="Starting it" />}
        <Failure error={save.error ?? remove.error} />
        <div className="row">
          {agent && (
            <ConfirmButton
              question={`Remove ${agent.name}?`}
              effect="Its command and settings are deleted. Its traces stay."
              verb="Remove the agent"
              onConfirm={() => remove.mutate({ name: agent.name }, { onSuccess: onClose })}
            >
              Remove
            </ConfirmButton>
          )}
          <span className="spacer" />
          <Button type="submit" kind="primary" disabled={save.isPending || models.length === 0}>
            Save agent
          </Button>
        </div>
      </Form>
    </Dialog>
  )
}
