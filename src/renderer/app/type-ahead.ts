import { flushSync } from 'react-dom'
import { isTyping } from './keys.ts'

// A fast reviewer's next keys arrive while a note is being saved or the next trace is being drawn. They are kept, and
// played in order once the page can take them. Dropped, the rest of a note would act as shortcuts.

const waiting: KeyboardEvent[] = []
let holds = 0
let isPlaying = false

addEventListener(
  'keydown',
  (event) => {
    if (isPlaying || event.isComposing || (holds === 0 && waiting.length === 0)) return
    event.preventDefault()
    event.stopImmediatePropagation()
    waiting.push(event)
  },
  { capture: true },
)

/** Keeps every key until `ready` settles. They are then played if it gives true, and else thrown away. */
export function holdKeys(ready: Promise<boolean>): void {
  holds += 1
  void ready
    .catch(() => false)
    .then((isWanted) => {
      holds -= 1
      if (!isWanted) waiting.length = 0
      setTimeout(playNext)
    })
}

function playNext(): void {
  const event = holds === 0 && waiting.shift()
  if (!event) return
  isPlaying = true
  try {
    flushSync(() => play(event))
  } finally {
    isPlaying = false
  }
  // After what the key itself has queued, such as the start of another hold.
  queueMicrotask(playNext)
}

const EDITS: Record<string, string> = {
  Enter: 'insertLineBreak',
  Backspace: 'delete',
  Delete: 'forwardDelete',
}

/** A key that is sent by a script types nothing, so its text is inserted apart. */
function play(event: KeyboardEvent): void {
  const target = document.activeElement ?? document.body
  const isFree = target.dispatchEvent(new KeyboardEvent('keydown', event))
  const isChord = (event.ctrlKey || event.metaKey) && !event.getModifierState('AltGraph')
  if (!isFree || isChord || !isTyping(target)) return
  if ([...event.key].length === 1) document.execCommand('insertText', false, event.key)
  else if (Object.hasOwn(EDITS, event.key)) document.execCommand(String(EDITS[event.key]))
}
