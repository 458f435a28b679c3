import './menu.css'
import { ChevronDown } from 'lucide-react'
import { DropdownMenu } from 'radix-ui'
import type { ReactNode } from 'react'

type Items = [label: string, choose: () => void][]

export function Menu({
  label,
  items,
  advanced = [],
}: {
  label: string
  items: Items
  advanced?: Items
}): ReactNode {
  const draw = ([name, choose]: Items[number]): ReactNode => (
    <DropdownMenu.Item key={name} onSelect={choose}>
      {name}
    </DropdownMenu.Item>
  )
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger className="button quiet">
        {label}
        <ChevronDown />
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className="menu" align="end" sideOffset={4}>
          {items.map(draw)}
          {advanced.length > 0 && (
            <DropdownMenu.Label className="menu-label muted small">Advanced</DropdownMenu.Label>
          )}
          {advanced.map(draw)}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  )
}
