import { type ReactNode, useState } from 'react'
import { create } from 'zustand'
import type { SuiteSummary } from '#shared/api/suites.ts'
import { openImport } from '../features/import/import-store.ts'
import { openPackDialog } from '../features/teams/pack-store.ts'
import { Dialog } from '../ui/dialog.tsx'
import { Picker } from '../ui/picker.tsx'
import { commandGroups, useCommands } from './commands.ts'
import { useKeyName } from './keys.ts'
import { lockVault } from './lock-state.ts'
import { go, goBack, openSuite } from './navigation.ts'

const PLACES = [
  ['suite', 'Suite'],
  ['tasks', 'Tasks'],
  ['runs', 'Runs'],
  ['traces', 'Traces'],
  ['queues', 'Review queues'],
  ['findings', 'Findings'],
  ['agreement', 'Agreement'],
  ['audit', 'Audit'],
  ['brief', 'Brief'],
  ['search', 'Search'],
] as const

const useShowing = create<'keys' | 'palette' | null>(() => null)

export const showKeys = (): void => useShowing.setState('keys', true)
const close = (): void => useShowing.setState(null, true)

/** The commands that every screen has, the palette and the sheet of keys. */
export function Keyboard({ suites }: { suites: SuiteSummary[] }): ReactNode {
  const showing = useShowing()
  useCommands('Anywhere', [
    {
      label: 'Command palette',
      keys: ['Mod+KeyK'],
      whileTyping: true,
      run: () => useShowing.setState('palette', true),
    },
    { label: 'Back', keys: ['Alt+ArrowLeft', 'Mod+BracketLeft'], run: goBack },
    { label: 'Forward', keys: ['Alt+ArrowRight', 'Mod+BracketRight'], run: () => history.forward() },
    { label: 'Show the keys', keys: ['?'], run: showKeys },
    ...PLACES.map(
      ([name, label]) => suites.length > 0 && { label: `Go to ${label}`, run: () => go({ name }) },
    ),
    { label: 'Go to Team', run: () => go({ name: 'packs' }) },
    { label: 'Go to Settings', run: () => go({ name: 'settings' }) },
    ...suites.map(
      ({ id, title }) =>
        suites.length > 1 && { label: `Switch to ${title} (${id})`, run: () => openSuite(id) },
    ),
    { label: 'Import traces', run: () => openImport() },
    { label: 'Open a pack', run: () => openPackDialog() },
    { label: 'Lock the vault', run: () => void lockVault() },
  ])
  if (showing === 'keys') return <KeySheet />
  return showing && <Picker title="Type a command" groups={commandGroups()} onClose={close} />
}

function KeySheet(): ReactNode {
  const [groups] = useState(commandGroups)
  const nameOf = useKeyName()
  return (
    <Dialog
      title="Keys"
      description="Shortcuts follow key position. In a text box, only those with Ctrl or Cmd work, and Esc leaves the box."
      onClose={close}
    >
      <div className="key-sheet">
        {groups
          .filter(({ commands }) => commands.some(({ keys }) => keys?.[0]))
          .map(({ name, commands }) => (
            <section key={name} className="stack tight">
              <h3>{name}</h3>
              {commands.map(
                ({ label, keys }) =>
                  keys?.[0] && (
                    <p key={label} className="row top">
                      <span className="spacer">{label}</span>
                      <kbd>{nameOf(keys[0])}</kbd>
                    </p>
                  ),
              )}
            </section>
          ))}
      </div>
    </Dialog>
  )
}
