import { type ReactNode, useState } from 'react'
import { go } from '../../app/navigation.ts'
import { useAction } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { Form, TextField } from '../../ui/field.tsx'
import { Failure } from '../../ui/notice.tsx'

export function RenameDialog({
  suite,
  task,
  onClose,
}: {
  suite: string
  task: string
  onClose(): void
}): ReactNode {
  const [id, setId] = useState(task)
  const [isDeleting, setDeleting] = useState(false)
  const rename = useAction('tasks.rename')
  const remove = useAction('tasks.delete')
  const submit = (): void =>
    rename.mutate({ suite, task, as: id }, { onSuccess: () => go({ name: 'task', task: id.trim() }) })
  return (
    <Dialog
      title={`Rename or delete ${task}`}
      description="Only while it is unsealed and has never run."
      onClose={onClose}
    >
      <Form onSubmit={submit}>
        <TextField label="New id" required autoFocus value={id} onChange={setId} />
        <Failure error={rename.error ?? remove.error} />
        <div className="row">
          <Button
            onClick={() =>
              isDeleting
                ? remove.mutate({ suite, task }, { onSuccess: () => go({ name: 'tasks' }) })
                : setDeleting(true)
            }
          >
            {isDeleting ? 'Delete it for good' : 'Delete'}
          </Button>
          <span className="spacer" />
          <Button type="submit" kind="primary" disabled={id.trim() === task}>
            Rename
          </Button>
        </div>
      </Form>
    </Dialog>
  )
}
