import { useMutation } from '@tanstack/react-query'
import { useState } from 'react'
import type { CheckForm } from '#shared/api/tasks.ts'
import type { Json } from '#shared/model/json.ts'
import { go } from '../../app/navigation.ts'
import { call } from '../../client/core.ts'
import { useDraftKeeper } from '../../client/drafts.ts'
import { packetOf, type TaskForm } from './task-form.ts'

export interface TaskEditing {
  form: TaskForm
  edit(change: Partial<TaskForm>): void
  save(): void
  discard(): void
  saving: boolean
  error: Error | null
}

export function useTaskForm(
  suite: string,
  task: string | null,
  initial: TaskForm,
  forms: CheckForm[],
): TaskEditing {
  const [form, setForm] = useState(initial)
  const drafts = useDraftKeeper((draft: Json) => call('tasks.keepDraft', { suite, task: task ?? '', draft }))
  const leave = async (id: string | null): Promise<void> => {
    drafts.keep(null)
    await drafts.settled()
    go(id === null ? { name: 'tasks' } : { name: 'task', task: id })
  }
  const saving = useMutation({
    mutationFn: () =>
      call('tasks.save', {
        suite,
        task: form.id,
        after: form.after,
        packet: packetOf(form, forms),
        addFiles: form.addFiles,
      }),
    onSuccess: () => leave(form.id.trim()),
  })
  return {
    form,
    edit(change) {
      const next = { ...form, ...change }
      setForm(next)
      drafts.keep(next)
    },
    save: saving.mutate,
    discard: () => void leave(task),
    saving: saving.isPending,
    error: saving.error ?? drafts.error,
  }
}
