import type { ReactNode } from 'react'
import type { TaskDetail } from '#shared/api/tasks.ts'
import { counted, sentences } from '#shared/text/display.ts'
import { Notice } from '../../ui/notice.tsx'
import type { TaskForm } from './task-form.ts'

/** What saving will do to the task's seal and to its results. */
export function EditEffects({ task, form }: { task: TaskDetail; form: TaskForm }): ReactNode {
  const { packet, traces, sealedIn, version } = task
  if (traces === 0 && sealedIn.length === 0) return null
  const isNewQuestion =
    (packet.prompt !== undefined && form.text.prompt?.trim() !== packet.prompt.trim()) ||
    (form.pins.tokenBudget ?? '') !== String(packet.pins?.tokenBudget ?? '') ||
    form.addFiles.length > 0 ||
    (packet.files ?? []).some(({ input, path }) => input && !form.files.includes(path))
  const own = counted(traces, 'trace')
  return (
    <Notice tone={isNewQuestion && traces > 0 ? 'warn' : 'info'}>
      {sentences(
        traces > 0 &&
          (isNewQuestion
            ? `You have changed the prompt, the files or the budget. Saving takes its ${own} out of every figure, and the models must be run again.`
            : `Changing the prompt, the files or the budget takes its ${own} out of every figure. Changing only the checks scores the stored answers again.`),
        sealedIn.length > 0 &&
          `The seal keeps version ${version}. What you save is in no seal until you seal the suite again.`,
      )}
    </Notice>
  )
}
