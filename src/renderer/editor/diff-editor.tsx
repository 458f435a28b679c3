import { type ReactNode, useEffect, useRef } from 'react'
import { EDITOR_OPTIONS, languageOf, monaco } from './monaco.ts'
import type { Side } from './patch-files.ts'

interface Props {
  path: string
  before: Side
  after: Side
  sideBySide: boolean
}

export function DiffEditor({ path, before, after, sideBySide }: Props): ReactNode {
  const host = useRef<HTMLDivElement>(null)
  useEffect(() => {
    if (!host.current) return undefined
    const editor = monaco.editor.createDiffEditor(host.current, {
      ...EDITOR_OPTIONS,
      readOnly: true,
      lineDecorationsWidth: 20,
      renderFinalNewline: 'on',
      renderSideBySide: sideBySide,
      useInlineViewWhenSpaceIsLimited: false,
      // In Python, a change of indentation alone is a change of meaning.
      ignoreTrimWhitespace: false,
      renderOverviewRuler: false,
      renderGutterMenu: false,
      originalAriaLabel: `${path} before the patch`,
      modifiedAriaLabel: `${path} after the patch`,
    })
    const modelOf = (side: Side): monaco.editor.ITextModel =>
      monaco.editor.createModel(side.lines.join('\n'), languageOf(path))
    const [original, modified] = [modelOf(before), modelOf(after)]
    const view = editor.createViewModel({ original, modified })
    editor.setModel(view)
    // The editor holds only the hunks, so its own line numbers would be wrong.
    editor
      .getOriginalEditor()
      .updateOptions({ lineNumbers: (line) => String(before.numbers[line - 1] ?? '') })
    editor.getModifiedEditor().updateOptions({ lineNumbers: (line) => String(after.numbers[line - 1] ?? '') })
    return () => {
      editor.setModel(null)
      for (const each of [view, editor, original, modified]) each.dispose()
    }
  }, [path, before, after, sideBySide])
  return <div ref={host} style={{ minHeight: 0 }} />
}
