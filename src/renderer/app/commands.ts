import { createContext, use, useLayoutEffect, useRef } from 'react'
import { isTyping, type Keystroke, readLayout, strokeOf } from './keys.ts'

export interface Command {
  label: string
  /** The first is the one that is printed. */
  keys?: Keystroke[]
  run(): void
  /** Holding the key repeats it. Off by default, so that a held key can't pass over unseen work. */
  repeats?: boolean
  whileTyping?: boolean
}

export interface CommandGroup {
  name: string
  commands: Command[]
}

/** False in a part of the page that is drawn ahead of need, unseen. A function, so that a change redraws nothing. */
export const IsShowing = createContext<() => boolean>(() => true)

const offered = new Map<{ current: CommandGroup }, () => boolean>()

/** Offers commands to the keys, the `?` sheet and the palette for as long as the caller shows. */
export function useCommands(name: string, commands: (Command | false | undefined)[]): void {
  const isShowing = use(IsShowing)
  const group = useRef<CommandGroup>({ name, commands: [] })
  useLayoutEffect(() => {
    group.current = { name, commands: commands.filter((command) => typeof command === 'object') }
  })
  useLayoutEffect(() => {
    offered.set(group, isShowing)
    return () => void offered.delete(group)
  }, [isShowing])
}

const GROUP_ORDER = ['Grade', 'Checklist', 'Queue', 'Evidence']

export function commandGroups(): CommandGroup[] {
  const rank = ({ name }: CommandGroup): number => GROUP_ORDER.indexOf(name) + 1 || GROUP_ORDER.length + 1
  const showing = [...offered].flatMap(([group, isShowing]) => (isShowing() ? group : []))
  return [...Map.groupBy(showing, ({ current }) => current.name)]
    .map(([name, parts]) => ({ name, commands: parts.flatMap(({ current }) => current.commands) }))
    .sort((a, b) => rank(a) - rank(b))
}

export function listenForKeys(): void {
  readLayout()
  addEventListener('focus', readLayout)
  showKeysWhileHeld()
  addEventListener('keydown', (event) => {
    if (event.defaultPrevented || event.isComposing || document.querySelector('[role=dialog]')) return
    const stroke = strokeOf(event)
    const commands = commandGroups().flatMap((group) => group.commands)
    const command = commands.find(({ keys }) => stroke && keys?.includes(stroke))
    if (!command || (isTyping(event.target) && !command.whileTyping)) return
    event.preventDefault()
    if (!event.repeat || command.repeats) command.run()
  })
}

// Longer than a chord takes, which would otherwise flash the keys and wait for the window to be painted again.
const HELD_MS = 400

/** The keys that are printed on controls show while a modifier is held. */
function showKeysWhileHeld(): void {
  let timer: number | undefined
  const show = (isShown: boolean): void => {
    clearTimeout(timer)
    document.documentElement.toggleAttribute('data-shows-keys', isShown)
  }
  const isModifier = ({ key }: KeyboardEvent): boolean => ['Alt', 'Control', 'Meta'].includes(key)
  addEventListener('keydown', (event) => {
    if (event.repeat) return
    clearTimeout(timer)
    if (isModifier(event)) timer = window.setTimeout(show, HELD_MS, true)
  })
  addEventListener('keyup', (event) => isModifier(event) && show(false))
  addEventListener('blur', () => show(false))
}
