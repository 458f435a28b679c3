import { type ReactNode, useEffect, useEffectEvent, useRef } from 'react'
import { flushSync } from 'react-dom'
import { EDITOR_OPTIONS, monaco } from './monaco.ts'

interface Props {
  label: string
  /** Read once. To show another text, give the editor a new key. */
  initial: string
  lines: number
  /** For code: numbered lines, and its own line ends. */
  isCode?: boolean
  onChange(text: string): void
}

export function TextEditor({ label, initial, lines, isCode = false, onChange }: Props): ReactNode {
  const host = useRef<HTMLDivElement>(null)
  const changed = useEffectEvent(onChange)
  const firstText = useEffectEvent(() => initial)
  useEffect(() => {
    if (!host.current) return undefined
    const model = monaco.editor.createModel(firstText(), 'plaintext')
    if (!isCode) model.setEOL(monaco.editor.EndOfLineSequence.LF)
    const editor = monaco.editor.create(host.current, {
      ...EDITOR_OPTIONS,
      model,
      ariaLabel: label,
      lineNumbers: isCode ? 'on' : 'off',
      folding: false,
      lineDecorationsWidth: 8,
      overviewRulerLanes: 0,
      // A prompt is sent as written, so the editor adds nothing, and Tab moves on through the form.
      autoClosingBrackets: 'never',
      autoClosingQuotes: 'never',
      autoIndent: 'none',
      tabFocusMode: true,
      scrollbar: { alwaysConsumeMouseWheel: false },
    })
    // React would draw this change later than one in a field of its own, and a quick edit there would undo it.
    model.onDidChangeContent(() => flushSync(() => changed(model.getValue())))
    return () => {
      editor.dispose()
      model.dispose()
    }
  }, [label, isCode])
  return <div ref={host} className="text-editor" style={{ height: lines * 20 + 18 }} />
}
