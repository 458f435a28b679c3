import { Import, Lock, Search, Settings } from 'lucide-react'
import type { ReactNode } from 'react'
import type { SuiteSummary } from '#shared/api/suites.ts'
import { TransferMenu } from '../features/exports/transfer-menu.tsx'
import { openImport } from '../features/import/import-store.ts'
import { Button } from '../ui/button.tsx'
import mark from '../ui/mark.svg'
import { lockVault } from './lock-state.ts'
import { go, openSuite, openSuiteDialog, useNavigation } from './navigation.ts'
import { hasTab, SECTIONS, SECTIONS_WITHOUT_SUITE } from './sections.ts'

interface Props {
  suites: SuiteSummary[]
  suite: SuiteSummary | undefined
  isDemo: boolean
}

export function TopBar({ suites, suite, isDemo }: Props): ReactNode {
  const current = useNavigation((navigation) => navigation.screen.name)
  const filter = useNavigation((navigation) => navigation.filter)
  return (
    <header className="top-bar">
      <img src={mark} alt="Holdfast" width={24} height={24} />
      {suite && (
        <select
          aria-label="Current suite"
          value={suite.id}
          onChange={({ target }) => (target.value ? openSuite(target.value) : openSuiteDialog('new'))}
        >
          {suites.map(({ id, title }) => (
            <option key={id} value={id}>
              {title}
            </option>
          ))}
          <option value="">New suite…</option>
        </select>
      )}
      <nav aria-label="Screens" className="tab-list">
        {(suite ? SECTIONS : SECTIONS_WITHOUT_SUITE).map((section) => (
          <button
            key={section.label}
            type="button"
            className="tab"
            aria-current={hasTab(section, current) || section.also?.includes(current) ? 'page' : undefined}
            onClick={() => go({ name: section.tabs[0]?.[0] ?? 'suite' })}
          >
            {section.label}
          </button>
        ))}
      </nav>
      <span className="spacer" />
      {isDemo && (
        <span
          className="badge warn"
          title="Its holdouts are examples. Keep real work in a vault with a passphrase."
        >
          <span>
            Demo<span className="when-wide">: example holdouts, not secret</span>
          </span>
        </span>
      )}
      {suite && (
        <Button
          kind="quiet"
          icon={Search}
          aria-label="Search"
          aria-current={current === 'search' ? 'page' : undefined}
          onClick={() => go({ name: 'search' })}
        />
      )}
      <Button icon={Import} onClick={() => openImport()}>
        Import
      </Button>
      {suite && <TransferMenu summary={suite} filter={current === 'traces' ? filter : {}} />}
      <Button
        kind="quiet"
        icon={Settings}
        aria-label="Settings"
        aria-current={current === 'settings' ? 'page' : undefined}
        onClick={() => go({ name: 'settings' })}
      />
      <Button kind="quiet" icon={Lock} onClick={lockVault}>
        Lock
      </Button>
    </header>
  )
}
