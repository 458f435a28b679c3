import { BadgeCheck, CircleDashed } from 'lucide-react'
import type { ReactNode } from 'react'
import { type Acceptance, acceptanceLabel } from '#shared/model/acceptance.ts'
import { attestationLine } from '#shared/text/acceptance-summaries.ts'
import { showTime } from '#shared/text/display.ts'

export function AcceptanceBadge({ accepted }: { accepted: boolean }): ReactNode {
  return (
    <span className={`badge ${accepted ? 'good' : ''}`}>
      {accepted ? <BadgeCheck /> : <CircleDashed />}
      {acceptanceLabel({ accepted })}
    </span>
  )
}

export function AcceptanceSection({
  acceptance: { accepted, reason, attestations },
}: {
  acceptance: Acceptance
}): ReactNode {
  return (
    <section className="section stack" aria-label="Acceptance">
      <div className="row">
        <h2 className="spacer">Acceptance</h2>
        <AcceptanceBadge accepted={accepted} />
      </div>
      {attestations.map((each) => {
        const [role, standing] = attestationLine(each)
        return (
          <dl key={each.role + each.fingerprint} className="facts">
            <dt>{role}</dt>
            <dd title={`${each.fingerprint}, ${showTime(each.createdAt)}, ${each.environment}`}>
              {standing} <code className="muted">{each.fingerprint.slice(7, 15)}</code>
            </dd>
          </dl>
        )
      })}
      {reason && <p className="muted">{reason} It runs all the same.</p>}
    </section>
  )
}
