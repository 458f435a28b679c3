import { useState } from 'react'
import { HoldfastError } from '#shared/api/result.ts'
import type { CheckForm } from '#shared/api/tasks.ts'
import type { Json } from '#shared/model/json.ts'
import { go } from '../../app/navigation.ts'
import { call } from '../../client/core.ts'
import { useDraftKeeper } from '../../client/drafts.ts'
import { type Tracked, useJob } from '../../client/jobs.ts'
import { formOf, packetOf, type TaskForm } from './task-form.ts'

export interface TaskEditing {
  form: TaskForm
  edit(change: Partial<TaskForm>): void
  /** With `then`, the editor stays open on the saved version. */
  save(then?: () => void): void
  discard(): void
  saving: boolean
  tracked: Tracked
  error: Error | null
}

export function useTaskForm(
  suite: string,
  task: string | null,
  initial: TaskForm,
  forms: CheckForm[],
  isDraft = false,
): TaskEditing {
  const [form, setForm] = useState(initial)
  const drafts = useDraftKeeper((draft: Json) => call('tasks.keepDraft', { suite, task: task ?? '', draft }))
  const leave = async (id: string | null): Promise<void> => {
    drafts.keep(null)
    await drafts.settled()
    go(id === null || isDraft ? { name: 'tasks' } : { name: 'task', task: id })
  }
  const saving = useJob('tasks.save')
  const stay = async (version: number, then: () => void): Promise<void> => {
    drafts.keep(null)
    const { packet } = await call('tasks.get', { suite, task: form.id.trim() })
    setForm(formOf(form.id.trim(), version, packet, forms))
    then()
  }
  const save = (then?: () => void): void => {
    const input = {
      suite,
      task: form.id,
      after: form.after,
      packet: packetOf(form, forms),
      addFiles: form.addFiles,
      addFolder: form.addFolder || undefined,
      editFiles: form.editFiles,
    }
    // A cancel stops only the scoring, which starts once the task is saved.
    const onSettled = (saved: { version: number } | undefined, error: Error | null): unknown =>
      then
        ? saved && stay(saved.version, then)
        : (!error || (error instanceof HoldfastError && error.code === 'cancelled')) && leave(form.id.trim())
    saving.mutate(input, { onSettled })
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
    error: saving.error ?? drafts.error,
  }
}
