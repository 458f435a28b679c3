import { X } from 'lucide-react'
import { Dialog as Primitive } from 'radix-ui'
import type { ReactNode } from 'react'
import { Button } from './button.tsx'

interface Props {
  title: string
  description: string
  /** While true, the dialog can't be dismissed: its work must be cancelled instead. */
  busy?: boolean
  onClose(): void
  children: ReactNode
}

export function Dialog({ title, description, busy, onClose, children }: Props): ReactNode {
  return (
    <Primitive.Root open onOpenChange={() => !busy && onClose()}>
      <Primitive.Portal>
        <Primitive.Overlay className="scrim">
          <Primitive.Content className="dialog stack">
            <div>
              <div className="row">
                <Primitive.Title className="spacer">{title}</Primitive.Title>
                <Button kind="quiet" icon={X} aria-label="Close" disabled={busy} onClick={onClose} />
              </div>
              <Primitive.Description className="muted">{description}</Primitive.Description>
            </div>
            {children}
          </Primitive.Content>
        </Primitive.Overlay>
      </Primitive.Portal>
    </Primitive.Root>
  )
}
