import { create } from 'zustand'

/** A key by its place on the keyboard, so that it works on any layout: `KeyJ`, `Shift+KeyF`, `Mod+Enter`. */
export type Keystroke = string

const IS_MAC = navigator.platform.startsWith('Mac')
const US_NAMES: Record<string, string> = {
  BracketLeft: '[',
  BracketRight: ']',
  Comma: ',',
  Period: '.',
  Slash: '/',
  Escape: 'Esc',
  ArrowLeft: ' ←',
  ArrowRight: ' →',
}

type Layout = ReadonlyMap<string, string>

const useLayout = create<Layout>(() => new Map())

/** Learns what is printed on this keyboard's keys. Where the browser won't say, they keep their US names. */
export function readLayout(): void {
  const { keyboard } = navigator as { keyboard?: { getLayoutMap(): Promise<Layout> } }
  keyboard?.getLayoutMap().then(
    (layout) => useLayout.setState(new Map(layout), true),
    () => {},
  )
}

export function useKeyName(): (stroke: Keystroke) => string {
  const layout = useLayout()
  const nameOf = (part: string): string => {
    if (part === 'Mod') return IS_MAC ? '⌘' : 'Ctrl'
    if (part === 'Shift') return '⇧'
    if (part.startsWith('Digit')) return part.slice(-1)
    return layout.get(part)?.toUpperCase() ?? US_NAMES[part] ?? part.replace(/^Key/, '')
  }
  return (stroke) =>
    stroke
      .split('+')
      .map(nameOf)
      .join(stroke.startsWith('Mod') ? ' ' : '')
}

export function strokeOf({ code, key, ctrlKey, metaKey, shiftKey, altKey }: KeyboardEvent): Keystroke | null {
  if (key === '?' || (code === 'Slash' && shiftKey && !ctrlKey && !metaKey)) return '?'
  if (altKey && code.startsWith('Arrow')) return `Alt+${code}`
  // On a Mac, Ctrl with a letter edits text.
  if (altKey || (IS_MAC && ctrlKey && code.startsWith('Key'))) return null
  const place = code === 'NumpadEnter' ? 'Enter' : /^\d$/.test(key) ? code.replace('Numpad', 'Digit') : code
  // A French keyboard types its digits with Shift.
  const isShifted = shiftKey && !place.startsWith('Digit')
  return `${ctrlKey || metaKey ? 'Mod+' : ''}${isShifted ? 'Shift+' : ''}${place}`
}

export function isTyping(target: EventTarget | null): boolean {
  const fields = 'textarea, select, [contenteditable], input:not([type=radio], [type=checkbox], [type=range])'
  return target instanceof Element && target.closest(`${fields}, .monaco-editor`) !== null
}
