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

const PLUGINS = [remarkGfm]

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
