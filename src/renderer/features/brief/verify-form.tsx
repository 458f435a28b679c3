import { useMutation } from '@tanstack/react-query'
import { ShieldCheck } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { RecomputedResults } from '#shared/api/briefs.ts'
import type { Output } from '#shared/api/index.ts'
import { resultsCaption, verificationSummary } from '#shared/text/verification-summary.ts'
import { call } from '../../client/core.ts'
import { Button } from '../../ui/button.tsx'
import { Form, TextField } from '../../ui/field.tsx'
import { Failure, Notice } from '../../ui/notice.tsx'
import { PathField } from '../../ui/path-field.tsx'
import { ScrollRegion } from '../../ui/scroll-region.tsx'

interface Props {
  /** What can be done with it once it has verified. */
  next?(path: string, verification: Output<'briefs.verify'>): ReactNode
}

/** It needs no vault. */
export function VerifyForm({ next }: Props): ReactNode {
  const [path, setPath] = useState('')
  const [signer, setSigner] = useState('')
  const [brief, setBrief] = useState('')
  const verify = useMutation({
    mutationFn: () =>
      call('briefs.verify', { path, signer: signer.trim() || undefined, brief: brief || undefined }),
  })
  const result = verify.data
  // A path that is picked in the system's dialog sends the form no change event.
  const changing = (set: (value: string) => void) => (value: string) => {
    set(value)
    verify.reset()
  }
  return (
    <Form onSubmit={verify.mutate}>
      <PathField label="Folder or file to verify" value={path} onChange={changing(setPath)} />
      <TextField
        label="Signer's fingerprint"
        placeholder="SHA256:…"
        value={signer}
        onChange={changing(setSigner)}
      />
      <PathField
        required={false}
        label="Earlier brief that it corrects or follows"
        placeholder="None"
        value={brief}
        onChange={changing(setBrief)}
      />
      <Button type="submit" icon={ShieldCheck} disabled={verify.isPending}>
        Verify
      </Button>
      <Failure error={verify.error} />
      {result && <VerificationNotice result={result} />}
      {result?.results && <RecomputedTable results={result.results} />}
      {result?.ok && next?.(path, result)}
    </Form>
  )
}

export function VerificationNotice({ result }: { result: Output<'briefs.verify'> }): ReactNode {
  return (
    <Notice tone={!result.ok ? 'bad' : result.signerConfirmed ? 'good' : 'warn'}>
      {[verificationSummary(result), ...result.problems].join('\n')}
    </Notice>
  )
}

function RecomputedTable({ results }: { results: RecomputedResults }): ReactNode {
  // The verdict is the last column, which a narrow pane would hide.
  const all = [...results.headers.entries()]
  const columns = [...all.slice(0, 1), ...all.slice(-1), ...all.slice(1, -1)]
  const alignments = results.headers.map((header) => (header.endsWith(':') ? 'figure' : undefined))
  return (
    <div className="stack tight">
      <p>{resultsCaption(results)}</p>
      <ScrollRegion label="Recomputed results">
        <table className="table">
          <thead>
            <tr>
              {columns.map(([column, header]) => (
                <th key={header} className={alignments[column]}>
                  {header.replace(/:$/, '')}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {results.rows.map((row) => (
              <tr key={row[0]}>
                {columns.map(([column, header]) => (
                  <td key={header} className={alignments[column]}>
                    {row[column]}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </ScrollRegion>
    </div>
  )
}
