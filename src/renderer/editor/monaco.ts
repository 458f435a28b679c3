import 'monaco-editor/features/clipboard/register'
import 'monaco-editor/features/codeEditor/register'
import 'monaco-editor/features/codicon/register'
import 'monaco-editor/features/find/register'
import 'monaco-editor/features/linesOperations/register'
import 'monaco-editor/features/unicodeHighlighter/register'
import 'monaco-editor/features/wordOperations/register'
import * as monaco from 'monaco-editor/editor'
import EditorWorker from 'monaco-editor/editor/editor.worker?worker'

// Left to itself, Monaco starts its worker from a blob: URL, which the page's policy forbids.
self.MonacoEnvironment = { getWorker: () => new EditorWorker() }

monaco.editor.defineTheme('light', {
  base: 'vs',
  inherit: true,
  rules: [],
  colors: {
    'editorLineNumber.foreground': '#5a6272',
  },
})
monaco.editor.defineTheme('dark', {
  base: 'vs-dark',
  inherit: true,
  rules: [],
  colors: {
    'editor.background': '#15171c',
    'editorLineNumber.foreground': '#a0a7b4',
  },
})

const dark = matchMedia('(prefers-color-scheme: dark)')
const followTheme = (): void => monaco.editor.setTheme(dark.matches ? 'dark' : 'light')
dark.addEventListener('change', followTheme)
followTheme()
void document.fonts.load('12px "JetBrains Mono Variable"').then(() => monaco.editor.remeasureFonts())

export const EDITOR_OPTIONS: monaco.editor.IEditorOptions = {
  automaticLayout: true,
  fontFamily: '"JetBrains Mono Variable", monospace',
  fontSize: 12,
  lineHeight: 20,
  minimap: { enabled: false },
  scrollBeyondLastLine: false,
  renderLineHighlight: 'none',
  padding: { top: 8, bottom: 8 },
  wordWrap: 'on',
}

export { monaco }
