import { type ReactNode, useState } from 'react'
import type { SuiteSummary } from '#shared/api/suites.ts'
import type { CheckForm, TaskDetail } from '#shared/api/tasks.ts'
import { useCommands } from '../../app/commands.ts'
import { useCall } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { ConfirmButton } from '../../ui/confirm-button.tsx'
import { JobProgress } from '../../ui/job-progress.tsx'
import { Loaded } from '../../ui/loaded.tsx'
import { Failure, Notice } from '../../ui/notice.tsx'
import { ScrollRegion } from '../../ui/scroll-region.tsx'
import { Masked } from '../holdouts/masked.tsx'
import { SealedNotice } from '../tasks/sealed-notice.tsx'
import { CheckPanel } from './check-panel.tsx'
import { ChecksCard } from './checks-card.tsx'
import { CodeFilesCard, CommandsCard, NEW_CODING_TASK, PromptDrafter } from './coding-cards.tsx'
import { EditEffects } from './edit-effects.tsx'
import { isOneLine, OneLineTask } from './one-line-task.tsx'
import { FilesCard, GuidanceCard, LabelsCard, PromptCard } from './packet-cards.tsx'
import { formOf, type TaskForm } from './task-form.ts'
import { TryPanel } from './try-panel.tsx'
import { useTaskForm } from './use-task-form.ts'

export function TaskEditor({
  suite,
  id,
  isDraft,
  replaces,
}: Omit<Props, 'task'> & { id: string | null }): ReactNode {
  const task = useCall(
    'tasks.get',
    { suite: suite.id, task: id ?? '' },
    { enabled: id !== null, fresh: true },
  )
  if (id === null) return <WithDraft suite={suite} task={null} replaces={replaces} />
  return (
    <Loaded query={task}>
      {(data) =>
        data.masked ? (
          <Masked suite={suite.id} task={id} />
        ) : (
          <WithDraft suite={suite} task={data} isDraft={isDraft} />
        )
      }
    </Loaded>
  )
}

interface Props {
  suite: SuiteSummary
  task: TaskDetail | null
  /** It was opened from the list of mined drafts, and goes back there. */
  isDraft?: boolean
  /** The task that is retired once this new one is saved. */
  replaces?: string
}

function WithDraft({ suite, task, isDraft, replaces }: Props): ReactNode {
  const forms = useCall('tasks.checkForms', {})
  const draft = useCall('tasks.draft', { suite: suite.id, task: task?.id ?? '', replaces }, { fresh: true })
  const startFrom = (kept: unknown, known: CheckForm[]): TaskForm => {
    const form =
      (kept as TaskForm | null) ??
      formOf(task?.id ?? '', task?.version ?? null, task?.packet ?? { split: 'holdout' }, known)
    return replaces ? { ...form, text: { ...form.text, replaces } } : form
  }
  return (
    <Loaded query={forms}>
      {(known) => (
        <Loaded query={draft}>
          {(kept) => (
            <Editor
              suite={suite}
              task={task}
              isDraft={isDraft}
              replaces={replaces}
              forms={known}
              initial={startFrom(kept, known)}
            />
          )}
        </Loaded>
      )}
    </Loaded>
  )
}

function Editor({
  suite,
  task,
  isDraft,
  replaces,
  forms,
  initial,
}: Props & { forms: CheckForm[]; initial: TaskForm }): ReactNode {
  const editing = useTaskForm(suite, task?.id ?? null, initial, forms, { isDraft, retires: replaces })
  const [isSimple, setSimple] = useState(!task && isOneLine(initial))
  const { coding } = editing.form
  useCommands('Task', [
    { label: 'Save the task', keys: ['Mod+Enter'], whileTyping: true, run: () => editing.save() },
  ])
  const goesPublic = task?.split === 'holdout' && editing.form.text.split === 'public'
  return (
    <div className="with-aside">
      <div className="with-bar">
        <header className="bar stack">
          <div className="row">
            <h1 className="clip">{task ? `Edit ${task.id}` : 'New task'}</h1>
            <span className="muted spacer">{task && `Saving makes version ${task.version + 1}.`}</span>
            {!task && !coding && (
              <Button
                onClick={() => {
                  setSimple(false)
                  editing.edit(NEW_CODING_TASK)
                }}
              >
                Make it a coding task
              </Button>
            )}
            <ConfirmButton
              question="Discard your changes to this task?"
              effect="They can't be brought back."
              verb="Discard them"
              onConfirm={editing.discard}
            >
              Discard
            </ConfirmButton>
            <Button kind="primary" disabled={editing.saving} onClick={() => editing.save()}>
              Save task
            </Button>
          </div>
          <SealedNotice suite={suite.id} />
          {replaces && (
            <Notice>Saving this task retires {replaces}, whose results then leave every figure.</Notice>
          )}
          {task && <EditEffects task={task} form={editing.form} />}
          {goesPublic && (
            <Notice tone="warn">
              Saving makes this holdout public. Its text and traces can then be published, and that can't be
              undone. Until another holdout replaces it, the freshness control is unmet.
            </Notice>
          )}
          {editing.tracked.progress && editing.saving && (
            <JobProgress tracked={editing.tracked} label="Scoring the stored answers" />
          )}
          <Failure error={editing.error} />
        </header>
        <ScrollRegion label="Prompt and checks">
          {isSimple ? (
            <OneLineTask {...editing} onAdvanced={() => setSimple(false)} />
          ) : (
            <div className="page stack loose">
              <PromptCard {...editing}>
                {task && coding && <PromptDrafter {...editing} suite={suite.id} />}
              </PromptCard>
              {coding && <CommandsCard {...editing} />}
              {coding && <CodeFilesCard {...editing} suite={suite.id} />}
              <ChecksCard
                {...editing}
                forms={forms.filter(({ needsCode }) => !needsCode || coding)}
                components={Object.keys(suite.rubric)}
              />
              <GuidanceCard {...editing} />
              <LabelsCard {...editing} />
              {!coding && <FilesCard {...editing} />}
            </div>
          )}
        </ScrollRegion>
      </div>
      <aside>
        {coding ? (
          <CheckPanel {...editing} suite={suite.id} />
        ) : (
          <TryPanel {...editing} suite={suite.id} forms={forms} />
        )}
      </aside>
    </div>
  )
}
