import { type ReactNode, useState } from 'react'
import type { MinedDraft } from '#shared/api/coding.ts'
import { counted } from '#shared/text/display.ts'
import { type Command, useCommands } from '../../app/commands.ts'
import type { Keystroke } from '../../app/keys.ts'
import { go } from '../../app/navigation.ts'
import { useAction } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Card } from '../../ui/card.tsx'
import { Failure } from '../../ui/notice.tsx'
import { PlacedMessages } from '../../ui/placed-messages.tsx'
import { ScrollRegion } from '../../ui/scroll-region.tsx'
import { Masked } from '../holdouts/masked.tsx'
import './drafts.css'

interface Props {
  suite: string
  drafts: MinedDraft[]
}

/** The mined tasks that nobody has kept or dropped yet, one at a time. */
export function Drafts({ suite, drafts }: Props): ReactNode {
  const [place, setPlace] = useState(0)
  const [isDropping, setDropping] = useState(false)
  const keep = useAction('tasks.keepMined')
  const drop = useAction('tasks.delete')
  const at = Math.min(place, drafts.length - 1)
  const { task, commit, prompt, turnGreen, tests, warnings } = drafts[at] as MinedDraft
  const move = (to: number): void => {
    setPlace(Math.max(0, Math.min(to, drafts.length - 1)))
    setDropping(false)
  }
  const actions = [
    { label: 'Keep', key: 'Y', run: () => keep.mutate({ suite, task }, { onSuccess: () => move(at) }) },
    { label: 'Edit', key: 'E', run: () => go({ name: 'task-editor', task, isDraft: true }) },
    {
      label: isDropping ? 'Drop it for good' : 'Drop',
      key: 'X',
      run: () =>
        isDropping ? drop.mutate({ suite, task }, { onSuccess: () => move(at) }) : setDropping(true),
    },
  ]
  useCommands('Drafts', [
    ...actions.map(({ label, key, run }): Command => ({ label, keys: [`Key${key}` as Keystroke], run })),
    { label: 'Next draft', keys: ['KeyJ'], repeats: true, run: () => move(at + 1) },
    { label: 'Previous draft', keys: ['KeyK'], repeats: true, run: () => move(at - 1) },
  ])
  return (
    <div className="drafts">
      <ScrollRegion label="Drafts">
        {drafts.map((draft, index) => (
          <button
            key={draft.task}
            ref={(row) => (index === at ? row?.scrollIntoView({ block: 'nearest' }) : undefined)}
            type="button"
            className="draft-row"
            aria-current={index === at}
            onClick={() => move(index)}
          >
            <span className="clip">{draft.prompt?.split('\n')[0] ?? draft.task}</span>
            <span className="muted small">
              {draft.task}, {counted(draft.tests, 'test')}
            </span>
          </button>
        ))}
      </ScrollRegion>
      {prompt === null ? (
        <Masked suite={suite} task={task} />
      ) : (
        <ScrollRegion label="Draft">
          <div className="page stack">
            <div className="row">
              <h2 className="spacer">
                {task} <span className="muted small">from commit {commit.slice(0, 8)}; J and K move</span>
              </h2>
              {actions.map(({ label, key, run }) => (
                <Button key={key} kind={key === 'Y' ? 'primary' : undefined} onClick={run}>
                  {label} <kbd aria-hidden data-key={key} />
                </Button>
              ))}
            </div>
            <Failure error={keep.error ?? drop.error} />
            <Card title="Prompt">
              <pre className="draft-prompt">{prompt}</pre>
            </Card>
            <PlacedMessages title="Warnings" messages={warnings.map((warning) => ['', warning])} />
            <PlacedMessages
              title={`Must turn green, of ${counted(tests, 'test')}`}
              messages={turnGreen.map((name) => ['', name])}
            />
          </div>
        </ScrollRegion>
      )}
    </div>
  )
}
