import './markdown.css'
import { memo, type ReactNode } from 'react'
import ReactMarkdown, { type Components } from 'react-markdown'
import remarkGfm from 'remark-gfm'
import { Contained } from './contained.tsx'

// HTML in the text is shown as text. Links and images are named, and never followed or fetched.
const INERT: Components = {
  a: ({ href, children }) => (
    <>
      {children}
      {href && href !== children && <span className="muted"> ({href})</span>}
    </>
  ),
  img: ({ alt, src }) => (
    <span className="muted">[image not loaded: {[alt, src].filter(Boolean).join(', ')}]</span>
  ),
  input: ({ checked }) => <>{checked ? '[x]' : '[ ]'}</>,
}

interface Node {
  type: string
  value?: string
  children?: Node[]
  position?: { start: { offset?: number }; end: { offset?: number } }
}

/** Marks that are more likely code than emphasis, as in `__init__.py`, `2*3*4` and `~a~`, stay as they were written. */
function remarkKeepCode(): (tree: Node, source: unknown) => void {
  const keep = (node: Node, source: string): Node => {
    const [start = 0, end = 0] = [node.position?.start.offset, node.position?.end.offset]
    const isMark = node.type === 'strong' || node.type === 'emphasis' || node.type === 'delete'
    const isCode = isMark && (source[start] !== '*' || /[\w/.)\]]/.test(source[start - 1] ?? ''))
    return isCode
      ? { type: 'text', value: source.slice(start, end) }
      : Object.assign(node, node.children && { children: node.children.map((child) => keep(child, source)) })
  }
  return (tree, source) => void keep(tree, String(source))
}

const PLUGINS = [remarkGfm, remarkKeepCode]

export const Markdown = memo(function Markdown({ text }: { text: string }): ReactNode {
  return (
    <Contained fallback={<div className="verbatim">{text}</div>}>
      <div className="markdown">
        <ReactMarkdown remarkPlugins={PLUGINS} components={INERT}>
          {text}
        </ReactMarkdown>
      </div>
    </Contained>
  )
})
