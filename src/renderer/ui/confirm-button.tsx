import { type ComponentProps, type ReactNode, useState } from 'react'
import { Button } from './button.tsx'
import { Dialog } from './dialog.tsx'

interface Props extends Omit<ComponentProps<typeof Button>, 'onClick'> {
  question: string
  /** What would be lost. */
  effect: string
  /** The words on the button that goes ahead. */
  verb: string
  /** Nothing would be lost, so it does not ask. */
  isHarmless?: boolean
  onConfirm(): void
}

/** A button that asks before it does what can't be undone. */
export function ConfirmButton({
  question,
  effect,
  verb,
  isHarmless,
  onConfirm,
  ...button
}: Props): ReactNode {
  const [isAsking, setAsking] = useState(false)
  const confirm = (): void => {
    setAsking(false)
    onConfirm()
  }
  return (
    <>
      <Button {...button} onClick={isHarmless ? onConfirm : () => setAsking(true)} />
      {isAsking && (
        <Dialog title={question} description={effect} onClose={() => setAsking(false)}>
          <div className="row end">
            <Button autoFocus onClick={() => setAsking(false)}>
              Go back
            </Button>
            <Button kind="primary" onClick={confirm}>
              {verb}
            </Button>
          </div>
        </Dialog>
      )}
    </>
  )
}
