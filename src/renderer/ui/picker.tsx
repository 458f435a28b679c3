import { useState } from 'react'
import { holdKeys } from '../app/type-ahead.ts'
import './picker.css'
import { Command } from 'cmdk'
import { Dialog } from 'radix-ui'
import { type ReactNode, useRef } from 'react'
import type { CommandGroup } from '../app/commands.ts'
import { Key } from './key.tsx'

interface Props {
  title: string
  groups: CommandGroup[]
  onClose(): void
}

/** A label must hold every word, and one that starts with them comes first. */
function rank(label: string, search: string): number {
  const text = label.toLowerCase()
  const wanted = search.toLowerCase().trim()
  if (text.startsWith(wanted)) return 1
  return wanted.split(/\s+/).every((word) => text.includes(word)) ? 0.5 : 0
}

/** A list to type into and pick from. */
export function Picker({ title, groups, onClose }: Props): ReactNode {
  const before = useRef(document.activeElement as HTMLElement | null)
  const picked = useRef<() => void>(undefined)
  const [closed] = useState(() => Promise.withResolvers<boolean>())
  // Only once the list has gone can a command move the focus or open a dialog.
  const finish = (event: Event): void => {
    event.preventDefault()
    before.current?.focus({ preventScroll: true })
    picked.current?.()
    closed.resolve(true)
  }
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="scrim high">
          <Dialog.Content className="dialog pick-list" aria-describedby={undefined} onCloseAutoFocus={finish}>
            <Dialog.Title className="unseen">{title}</Dialog.Title>
            <Command label={title} filter={rank} vimBindings={false} loop>
              <Command.Input placeholder={title} />
              <Command.Empty className="muted">Nothing matches.</Command.Empty>
              <Command.List label={title}>
                {groups.map(({ name, commands }) => (
                  <Command.Group key={name} heading={name}>
                    {commands.map(({ label, keys, run }) => (
                      <Command.Item
                        key={label}
                        value={label}
                        onSelect={() => {
                          picked.current = run
                          holdKeys(closed.promise)
                          onClose()
                        }}
                      >
                        <span className="spacer clip">{label}</span>
                        {keys?.[0] && <Key stroke={keys[0]} />}
                      </Command.Item>
                    ))}
                  </Command.Group>
                ))}
              </Command.List>
            </Command>
          </Dialog.Content>
        </Dialog.Overlay>
      </Dialog.Portal>
    </Dialog.Root>
  )
}
