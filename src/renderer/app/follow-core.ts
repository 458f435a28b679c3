import type { MenuCommand } from '#shared/api/events.ts'
import type { OpenVault } from '#shared/api/vault.ts'
import { call, subscribe } from '../client/core.ts'
import { queries } from '../client/queries.ts'
import { closeImport, openImport } from '../features/import/import-store.ts'
import { useExecution } from '../features/runs/execution.ts'
import { lockVault, useLockState, writesSettled } from './lock-state.ts'
import { go, useNavigation } from './navigation.ts'

const STATUS = ['vault.status', {}]
const TOUCH_INTERVAL_MS = 2000

/** Keeps the page in step with the core, and tells the core when a person is here. */
export function followCore(): void {
  // The desk reads for itself. Refreshing the rest would slow it, and bring names and scores to a blind page.
  useNavigation.subscribe((now, before) => {
    if (before.screen.name === 'desk' && now.screen.name !== 'desk') void writesSettled().then(refresh)
  })
  subscribe((event) => {
    if (event.type === 'vault.changed') refresh()
    else if (event.type === 'vault.locked') forgetVault(event.reason)
    else if (event.type === 'vault.requested') void offerVault(event.vault)
    else if (event.type === 'menu' && queries.getQueryData(STATUS)) runMenuCommand(event.command)
  })
  let lastTouch = 0
  const touch = (): void => {
    if (Date.now() - lastTouch < TOUCH_INTERVAL_MS) return
    lastTouch = Date.now()
    call('vault.touch', {}).catch(() => {})
  }
  for (const type of ['keydown', 'pointerdown', 'pointermove', 'wheel'])
    addEventListener(type, touch, { passive: true, capture: true })
  // A file dropped where nothing takes it would otherwise replace the page.
  for (const type of ['dragover', 'drop']) addEventListener(type, (event) => event.preventDefault())
}

function refresh(): void {
  if (useNavigation.getState().screen.name !== 'desk') void queries.invalidateQueries()
}

function forgetVault(lockedBy: 'user' | 'idle'): void {
  useLockState.setState({ lockedBy })
  closeImport()
  useExecution.setState({ chosen: null, error: null })
  queries.setQueryData(STATUS, null)
  queries.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== STATUS[0] })
  void queries.invalidateQueries({ queryKey: STATUS })
}

/** Leads to the unlock screen of the vault that a second launch named, unless that is the one that is open. */
async function offerVault(vault: string): Promise<void> {
  if (queries.getQueryData<OpenVault | null>(STATUS)?.vault === vault) return
  await writesSettled()
  useLockState.setState({ vault: null })
  await lockVault()
  await queries.invalidateQueries()
}

function runMenuCommand(command: MenuCommand): void {
  if (command === 'import') openImport()
  else if (command === 'lock') void lockVault()
  else go({ name: command })
}
