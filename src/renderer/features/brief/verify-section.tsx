import { useMutation } from '@tanstack/react-query'
import { ShieldCheck } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { verificationSummary } from '#shared/verification-summary.ts'
import { call } from '../../client/core.ts'
import { Button } from '../../ui/button.tsx'
import { Form, TextField } from '../../ui/field.tsx'
import { Failure, Notice } from '../../ui/notice.tsx'
import { PathField } from '../../ui/path-field.tsx'

export function VerifySection(): ReactNode {
  const [path, setPath] = useState('')
  const [signer, setSigner] = useState('')
  const verify = useMutation({
    mutationFn: () => call('briefs.verify', { path, signer: signer.trim() || undefined }),
  })
  const result = verify.data
  return (
    <Form className="section stack" onSubmit={verify.mutate} onChange={verify.reset}>
      <h2>Verify a brief, seal or disclosure</h2>
      <PathField label="Folder or file to verify" value={path} onChange={setPath} />
      <TextField label="Signer's fingerprint" placeholder="SHA256:…" value={signer} onChange={setSigner} />
      <Button type="submit" icon={ShieldCheck}>
        Verify
      </Button>
      <Failure error={verify.error} />
      {result && (
        <Notice tone={!result.ok ? 'bad' : result.signerConfirmed ? 'good' : 'warn'}>
          {[verificationSummary(result), ...result.problems].join('\n')}
        </Notice>
      )}
    </Form>
  )
}
