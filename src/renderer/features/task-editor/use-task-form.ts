import { useState } from 'react'
import { HoldfastError } from '#shared/api/result.ts'
import type { SuiteSummary } from '#shared/api/suites.ts'
import type { CheckForm } from '#shared/api/tasks.ts'
import type { Json } from '#shared/model/json.ts'
import { stay } from '../../app/navigation.ts'
import { call } from '../../client/core.ts'
import { useDraftKeeper } from '../../client/drafts.ts'
import { type Tracked, useJob } from '../../client/jobs.ts'
import { useAction } from '../../client/queries.ts'
import { formOf, packetOf, type TaskForm } from './task-form.ts'

export interface TaskEditing {
  form: TaskForm
  edit(change: Partial<TaskForm>): void
  /** With `then`, the editor stays open on the saved version. */
  save(then?: (id: string) => void): void
  discard(): void
  saving: boolean
  tracked: Tracked
  error: Error | null
}

export function useTaskForm(
  { id: suite, tasks }: SuiteSummary,
  task: string | null,
  initial: TaskForm,
  forms: CheckForm[],
  { isDraft, retires }: { isDraft?: boolean; retires?: string },
): TaskEditing {
  const [form, setForm] = useState(initial)
  const drafts = useDraftKeeper((draft: Json) =>
    call('tasks.keepDraft', { suite, task: task ?? '', replaces: retires, draft }),
  )
  const leave = async (to: string | null): Promise<void> => {
    drafts.keep(null)
    await drafts.settled()
    stay({ screen: to === null || isDraft ? { name: 'tasks' } : { name: 'task', task: to } })
  }
  const saving = useJob('tasks.save')
  const retiring = useAction('audit.decide')
  const [unnamed] = useState(() => `task-${tasks + 1}-${crypto.randomUUID().slice(0, 4)}`)
  const id = form.id.trim() || unnamed
  const keepOpen = async (version: number, then: (id: string) => void): Promise<void> => {
    drafts.keep(null)
    const { packet } = await call('tasks.get', { suite, task: id })
    setForm(formOf(id, version, packet, forms))
    then(id)
  }
  const save = (then?: (id: string) => void): void => {
    const input = {
      suite,
      task: id,
      after: form.after,
      packet: packetOf(form, forms),
      addFiles: form.addFiles,
      addFolder: form.addFolder || undefined,
      editFiles: form.editFiles,
    }
    saving.mutate(input, {
      async onSettled(saved, error) {
        if (saved && retires)
          await retiring.mutateAsync({
            suite,
            task: retires,
            decision: 'retire',
            reason: `Replaced by ${id}.`,
          })
        // A cancel stops only the scoring, which starts once the task is saved.
        const isStored = !error || (error instanceof HoldfastError && error.code === 'cancelled')
        if (then && saved) await keepOpen(saved.version, then)
        else if (!then && isStored) await leave(id)
      },
    })
  }
  return {
    form,
    edit(change) {
      const next = { ...form, ...change }
      setForm(next)
      drafts.keep(next)
    },
    save,
    tracked: saving.tracked,
    discard: () => void leave(task),
    saving: saving.isPending,
    error: saving.error ?? retiring.error ?? drafts.error,
  }
}
