import type { ReactNode } from 'react'
import type { OpenVault } from '#shared/api/vault.ts'
import { counted } from '#shared/text/display.ts'
import { useAction } from '../../client/queries.ts'
import { Card } from '../../ui/card.tsx'
import { CopyButton } from '../../ui/copy-button.tsx'
import { Facts } from '../../ui/facts.tsx'
import { SelectField } from '../../ui/field.tsx'
import { Failure } from '../../ui/notice.tsx'
import { AgentsSection } from '../providers/agents-section.tsx'
import { ProvidersSection } from '../providers/providers-section.tsx'
import { NewRecoveryKeyForm } from '../welcome/recovery-key.tsx'
import { BackupSection } from './backup-section.tsx'
import { CheckSection } from './check-section.tsx'
import { DemoSection } from './demo-section.tsx'
import { DoctorSection } from './doctor-section.tsx'
import { PassphraseSection } from './passphrase-section.tsx'

const IDLE_MINUTES = [1, 5, 15, 30, 60, 0]

export function SettingsScreen({ vault }: { vault: OpenVault }): ReactNode {
  const configure = useAction('vault.configure')
  return (
    <div className="scroll">
      <div className="page narrow stack loose">
        <h1>Settings</h1>
        <ProvidersSection />
        <AgentsSection />
        <Card title="Vault">
          <Facts
            facts={[
              ['Folder', vault.vault],
              ['Owner', vault.owner],
            ]}
          />
          <div className="code row">
            <code className="wrap spacer">{vault.fingerprint}</code>
            <CopyButton text={vault.fingerprint} what="the fingerprint" />
          </div>
          <p className="muted small">Buyers check your briefs against this fingerprint.</p>
          <SelectField
            label="Lock when idle"
            value={String(vault.idleMinutes)}
            options={[...new Set([...IDLE_MINUTES, vault.idleMinutes])].map((minutes) => [
              String(minutes),
              minutes ? `After ${counted(minutes, 'minute')}` : 'Never',
            ])}
            onChange={(minutes) => configure.mutate({ idleMinutes: Number(minutes) })}
          />
          <Failure error={configure.error} />
        </Card>
        {vault.protected && <PassphraseSection />}
        {vault.protected && (
          <Card title="Recovery key" hint="The old one will then open only earlier backups.">
            <NewRecoveryKeyForm />
          </Card>
        )}
        <BackupSection />
        <CheckSection />
        <DoctorSection />
        {vault.protected && <DemoSection />}
      </div>
    </div>
  )
}
