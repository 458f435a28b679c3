import './brief.css'
import { useMutation } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import type { Input } from '#shared/api/index.ts'
import { call } from '../../client/core.ts'
import { useAction } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { CopyButton } from '../../ui/copy-button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { Form, TextField } from '../../ui/field.tsx'
import { Failure } from '../../ui/notice.tsx'
import { PathField, useChosenPath } from '../../ui/path-field.tsx'
import { DisclosedView } from './disclosed-view.tsx'
import { VerificationNotice, VerifyForm } from './verify-form.tsx'

/** What a buyer does, none of which needs a vault. */
export function BuyerLink(): ReactNode {
  const [open, setOpen] = useState<'verify' | 'challenge' | null>(null)
  const close = (): void => setOpen(null)
  return (
    <footer className="muted">
      Sent a brief?{' '}
      <button type="button" className="link" onClick={() => setOpen('verify')}>
        Verify it
      </button>{' '}
      or{' '}
      <button type="button" className="link" onClick={() => setOpen('challenge')}>
        challenge it
      </button>
      , with no vault.
      {open === 'verify' && (
        <Dialog
          title="Verify a brief"
          description="Get the signer's fingerprint by another route than the brief, such as a call."
          onClose={close}
        >
          <VerifyForm />
        </Dialog>
      )}
      {open === 'challenge' && <BuyerDialog onClose={close} />}
    </footer>
  )
}

function BuyerDialog({ onClose }: { onClose(): void }): ReactNode {
  const [key, setKey] = useChosenPath('buyer.key')
  const [fields, setFields] = useState({ path: '', brief: '', signer: '', out: '' })
  const field = (name: keyof typeof fields): { value: string; onChange(value: string): void } => ({
    value: fields[name],
    onChange: (value) => {
      verify.reset()
      setFields({ ...fields, [name]: value })
    },
  })
  const make = useAction('challenges.makeKey')
  const verify = useMutation({ mutationFn: (input: Input<'briefs.verify'>) => call('briefs.verify', input) })
  const open = (): void =>
    verify.mutate({ ...fields, key, signer: fields.signer.trim() || undefined, out: fields.out || undefined })
  const result = verify.data
  const verdict = result && <VerificationNotice result={result} />
  return (
    <Dialog
      title="Challenge a brief"
      description="Send the brief's author your public key and the handle that you dispute. Their answer opens only with your key."
      onClose={onClose}
    >
      {result?.disclosed ? (
        <>
          {verdict}
          <DisclosedView disclosed={result.disclosed} />
        </>
      ) : (
        <Form onSubmit={open} onChange={() => verify.reset()}>
          <div className="row bottom">
            <div className="spacer">
              <PathField kind="files" label="Your key file" value={key} onChange={setKey} />
            </div>
            <Button onClick={() => make.mutate({ out: key })}>Make a new key</Button>
          </div>
          <Failure error={make.error} />
          {make.data && (
            <>
              <p className="muted">Keep that file to yourself, and send this public key:</p>
              <div className="code row">
                <code className="wrap spacer">{make.data.recipient}</code>
                <CopyButton text={make.data.recipient} what="the public key" />
              </div>
            </>
          )}
          <h3>When the answer has come</h3>
          <PathField kind="files" label="The answer's file" {...field('path')} />
          <PathField label="The brief's folder" {...field('brief')} />
          <TextField label="Its signer's fingerprint" placeholder="SHA256:…" {...field('signer')} />
          <PathField
            required={false}
            label="Also unpack it to a new folder"
            placeholder="Only show it"
            {...field('out')}
          />
          <Failure error={verify.error} />
          {verdict}
          <div className="row end">
            <Button type="submit" kind="primary" disabled={verify.isPending}>
              Verify and read
            </Button>
          </div>
        </Form>
      )}
    </Dialog>
  )
}
