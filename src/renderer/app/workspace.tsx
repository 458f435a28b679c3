import { useEffect } from 'react'
import type { Screen } from '#shared/api/places.ts'
import { call, desktop, subscribe } from '../client/core.ts'
import { IssuedScreen } from '../features/brief/issued-screen.tsx'
import { NextMonthScreen } from '../features/brief/rollover-dialog.tsx'
import { VerifyScreen } from '../features/brief/verify-screen.tsx'
import { CompareScreen } from '../features/compare/compare-screen.tsx'
import { FindingsScreen } from '../features/findings/findings-screen.tsx'
import { MineDialog } from '../features/tasks/dialogs/mine-dialog.tsx'
import { openPackDialog } from '../features/teams/pack-store.ts'
import { forgetPlaces, resume } from './navigation.ts'
import { SECTIONS, SECTIONS_WITHOUT_SUITE } from './sections.ts'
import { SubTabs } from './sub-tabs.tsx'
import './workspace.css'
import { lazy, type ReactNode, Suspense, useLayoutEffect } from 'react'
import type { SuiteSummary } from '#shared/api/suites.ts'
import type { OpenVault } from '#shared/api/vault.ts'
import { flushDrafts } from '../client/drafts.ts'
import { useCall } from '../client/queries.ts'
import { AuditScreen } from '../features/audit/audit-screen.tsx'
import { BriefScreen } from '../features/brief/brief-screen.tsx'
import { DropTarget } from '../features/import/drop-target.tsx'
import { ImportDialog } from '../features/import/import-dialog.tsx'
import { TaskListDialog } from '../features/import/task-list-dialog.tsx'
import { DeskScreen } from '../features/review/desk-screen.tsx'
import { QueuesScreen } from '../features/review/queues-screen.tsx'
import { RunsScreen } from '../features/runs/runs-screen.tsx'
import { SearchScreen } from '../features/search/search-screen.tsx'
import { SettingsScreen } from '../features/settings/settings-screen.tsx'
import { FirstSteps } from '../features/suite/first-steps.tsx'
import { SuiteScreen } from '../features/suite/suite-screen.tsx'
import { TaskScreen } from '../features/task/task-screen.tsx'
import { AddFolderDialog } from '../features/tasks/dialogs/add-folder-dialog.tsx'
import { FromGitDialog } from '../features/tasks/dialogs/from-git-dialog.tsx'
import { SuiteFormDialog } from '../features/tasks/dialogs/suite-form-dialog.tsx'
import { TasksScreen } from '../features/tasks/tasks-screen.tsx'
import { AgreementScreen } from '../features/teams/agreement-screen.tsx'
import { PacksScreen } from '../features/teams/packs-screen.tsx'
import { ReceivePackDialog } from '../features/teams/receive-dialog.tsx'
import { TraceScreen } from '../features/trace/trace-screen.tsx'
import { TracesScreen } from '../features/traces/traces-screen.tsx'
import { Contained } from '../ui/contained.tsx'
import { Loaded, Loading } from '../ui/loaded.tsx'
import { Keyboard } from './keyboard.tsx'
import { useLockState } from './lock-state.ts'
import { openSuiteDialog, useNavigation } from './navigation.ts'
import { SyncWarning } from './sync-warning.tsx'
import { TopBar } from './top-bar.tsx'

// It brings Monaco with it.
const TaskEditor = lazy(async () => ({
  default: (await import('../features/task-editor/task-editor.tsx')).TaskEditor,
}))

export function Workspace({ vault }: { vault: OpenVault }): ReactNode {
  const suites = useCall('suites.list', {})
  const { suite: chosen, screen, suiteDialog, key } = useNavigation()
  const suite = suites.data?.find((each) => each.id === chosen) ?? suites.data?.[0]

  useOpenedPacks()

  useLayoutEffect(() => {
    useLockState.setState({ vault: vault.vault })
    void flushDrafts()
    void resume()
    return forgetPlaces
  }, [vault.vault])
  if (key === null) return null

  return (
    <div className="workspace">
      <TopBar suites={suites.data ?? []} suite={suite} isDemo={!vault.protected} />
      {vault.syncedBy && <SyncWarning service={vault.syncedBy} />}
      <main>
        <Contained key={`${suite?.id} ${screen.name}`}>
          <Loaded query={suites}>
            {() => (
              <SubTabs sections={suite ? SECTIONS : SECTIONS_WITHOUT_SUITE} current={screen.name}>
                <CurrentScreen screen={screen} vault={vault} suite={suite} />
              </SubTabs>
            )}
          </Loaded>
        </Contained>
      </main>
      {suiteDialog === 'new' && <SuiteFormDialog onClose={() => openSuiteDialog(null)} />}
      {suiteDialog === 'folder' && <AddFolderDialog onClose={() => openSuiteDialog(null)} />}
      {suiteDialog === 'list' && <TaskListDialog suite={suite} onClose={() => openSuiteDialog(null)} />}
      {suiteDialog === 'history' && <MineDialog suite={suite?.id} onClose={() => openSuiteDialog(null)} />}
      {suiteDialog === 'commit' && <FromGitDialog suite={suite?.id} onClose={() => openSuiteDialog(null)} />}
      <Keyboard suites={suites.data ?? []} />
      <ReceivePackDialog />
      <DropTarget />
      <ImportDialog suites={suites.data ?? []} current={suite?.id} />
    </div>
  )
}

function CurrentScreen({
  screen,
  vault,
  suite,
}: {
  screen: Screen
  vault: OpenVault
  suite: SuiteSummary | undefined
}): ReactNode {
  if (screen.name === 'settings') return <SettingsScreen vault={vault} />
  if (screen.name === 'packs') return <PacksScreen suite={suite} />
  if (!suite) return <FirstSteps />
  switch (screen.name) {
    case 'suite':
      return <SuiteScreen suite={suite} />
    case 'tasks':
      return <TasksScreen suite={suite} />
    case 'task':
      return <TaskScreen key={screen.task} suite={suite} id={screen.task} tab={screen.tab} />
    case 'audit':
      return <AuditScreen suite={suite.id} />
    case 'task-editor':
      return (
        <Suspense fallback={<Loading />}>
          <TaskEditor
            key={`${screen.task} ${screen.replaces}`}
            suite={suite}
            id={screen.task}
            isDraft={screen.isDraft}
            replaces={screen.replaces}
          />
        </Suspense>
      )
    case 'runs':
      return <RunsScreen suite={suite} />
    case 'traces':
      return <TracesScreen suite={suite} />
    case 'trace':
      return <TraceScreen key={screen.traceId} traceId={screen.traceId} />
    case 'compare':
      return <CompareScreen key={`${screen.a} ${screen.b}`} {...screen} />
    case 'queues':
      return <QueuesScreen suite={suite} />
    case 'desk':
      return <DeskScreen key={screen.queue} queue={screen.queue} />
    case 'findings':
      return <FindingsScreen suite={suite} />
    case 'agreement':
      return <AgreementScreen suite={suite} />
    case 'search':
      return <SearchScreen suite={suite} />
    case 'brief':
      return <BriefScreen key={screen.corrects} suite={suite} correcting={screen.corrects} />
    case 'issued':
      return <IssuedScreen suite={suite.id} />
    case 'rollover':
      return <NextMonthScreen suite={suite.id} />
    case 'verify':
      return <VerifyScreen />
  }
}

/** Offers a pack that was double-clicked. One that came while the vault was locked has waited for this. */
function useOpenedPacks(): void {
  useEffect(() => {
    if (!desktop) return
    const take = async (): Promise<void> => {
      const paths = await call('app.takeOpenedPacks', {})
      if (paths.length > 0) openPackDialog({ paths, uploads: [] })
    }
    void take()
    return subscribe((event) => event.type === 'packs.opened' && void take())
  }, [])
}
