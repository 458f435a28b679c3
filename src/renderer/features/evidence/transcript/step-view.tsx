import { ChevronDown, ChevronRight, X } from 'lucide-react'
import { type ReactNode, use, useState } from 'react'
import { isRecord, type Json } from '#shared/model/json.ts'
import { asText, inputText, withoutTerminalCodes } from '#shared/model/step-text.ts'
import type { Step } from '#shared/model/trace.ts'
import { counted, excerpt, showCount } from '#shared/text/display.ts'
import { LongText } from '../../../ui/long-text.tsx'
import { Markdown } from '../../../ui/markdown.tsx'
import { TerminalText } from '../../../ui/terminal-text.tsx'
import { PaneContext, usePane } from '../pane/pane.ts'
import { AsWritten, Passage, PointedAt } from '../text/passage.tsx'
import { Picture } from './picture.tsx'

interface Props {
  step: Step
  /** Its place in the transcript. Without one it takes no notes, and keeps its own folds. */
  index?: number
  /** Whether its calls and result start open. */
  open?: boolean
  children?: ReactNode
}

const SPEAKERS: Record<Step['role'], string> = {
  system: 'System',
  user: 'User',
  assistant: 'Model',
  tool: '',
}
// Longer text takes the markdown parser long enough to be felt.
const MARKDOWN_UP_TO = 30_000
// Markdown would drop its indentation and its escapes.
const LIKE_JSON = /^(\[\s*)?\{\s*".*[}\]]$/s

export function StepView({ step, index, open = false, children }: Props): ReactNode {
  const { role, reasoning, failure, toolCalls = [], images = [] } = step
  const text = role === 'tool' ? step.text.trimEnd() : step.text.trim()
  const passage = (part: string, source: string, content: ReactNode): ReactNode =>
    index === undefined ? (
      content
    ) : (
      <Passage step={index} part={part} text={source}>
        {content}
      </Passage>
    )
  const body = (content: ReactNode): ReactNode => passage('text', step.text, content)
  return (
    <article className={`step ${role}`}>
      <div className="speaker">
        {index !== undefined && <span className="step-number">{showCount(index + 1)}</span>}
        {SPEAKERS[role]}
      </div>
      <div className="stack">
        {reasoning && (
          <Fold
            index={index}
            parts={['reasoning']}
            title="Reasoning"
            preview={reasoning.replaceAll('**', '')}
          >
            {passage('reasoning', reasoning, <Prose text={reasoning} />)}
          </Fold>
        )}
        {role === 'tool' ? (
          <Fold
            index={index}
            parts={['text', 'failure']}
            title={`Result, ${text ? counted(text.split('\n').length, 'line') : 'no output'}`}
            preview={text}
            failure={failure}
            open={open}
            isCode
          >
            {failure && passage('failure', failure, <p className="bad verbatim">{failure}</p>)}
            {body(<Code text={text} />)}
          </Fold>
        ) : !text ? (
          toolCalls.length + images.length === 0 && <span className="muted">No text</span>
        ) : role === 'system' ? (
          <Fold index={index} parts={['text']} title={index ? 'Message' : 'Instructions'} preview={text}>
            {body(<Plain text={text} limit={20_000} />)}
          </Fold>
        ) : (
          body(role === 'user' ? <Plain text={text} limit={700} /> : <Prose text={text} />)
        )}
        {[...toolCalls.entries()].map(([number, { name, input }]) => (
          <Fold
            key={number}
            index={index}
            parts={[`call ${number}`, `tool ${number}`]}
            title={name}
            preview={inputLine(input)}
            open={open}
            isCode
          >
            {passage(`call ${number}`, inputText(input), <ToolInput input={input} />)}
          </Fold>
        ))}
        {[...images.entries()].map(([number, image]) => (
          <Picture key={number} image={image} label={`Image ${number + 1} of this step`} />
        ))}
        {children}
      </div>
    </article>
  )
}

interface FoldProps {
  index: number | undefined
  /** The texts that it holds. Going to one of them opens it. */
  parts: string[]
  title: string
  preview: string
  failure?: string
  open?: boolean
  isCode?: boolean
  children: ReactNode
}

function Fold({ index, parts, title, preview, failure, open, isCode, children }: FoldProps): ReactNode {
  const { store } = use(PaneContext)
  const [own, setOwn] = useState<boolean>()
  const key = `${index} ${parts[0]}`
  const chosen = usePane(({ target, folds }) =>
    target?.kind === 'span' && target.step === index && parts.includes(target.part)
      ? true
      : (folds[key] ?? folds[`${index}`]),
  )
  const isOpen = chosen ?? own ?? open ?? false
  const toggle = (): void =>
    index === undefined
      ? setOwn(!isOpen)
      : store.setState(({ folds }) => ({ target: null, folds: { ...folds, [key]: !isOpen } }))
  const Preview = isCode ? 'code' : 'span'
  return (
    <div className="fold">
      <button type="button" className="row" aria-expanded={isOpen} onClick={toggle}>
        {isOpen ? <ChevronDown /> : <ChevronRight />}
        <strong className="clip">{title}</strong>
        {failure && (
          <span className="badge bad">
            <X />
            {excerpt(failure, 30)}
          </span>
        )}
        {!isOpen && (
          <Preview className="clip">{excerpt(withoutTerminalCodes(preview.slice(0, 2000)), 160)}</Preview>
        )}
      </button>
      {isOpen && <div>{children}</div>}
    </div>
  )
}

function Prose({ text }: { text: string }): ReactNode {
  return use(AsWritten) || text.length > MARKDOWN_UP_TO || text.includes('\x1b') || LIKE_JSON.test(text) ? (
    <Plain text={text} limit={MARKDOWN_UP_TO} />
  ) : (
    <Markdown text={text} />
  )
}

function Plain({ text, limit }: { text: string; limit: number }): ReactNode {
  return (
    <LongText text={text} limit={limit} whole={use(PointedAt)}>
      {(shown) => (
        <div className="verbatim">
          <TerminalText text={shown} />
        </div>
      )}
    </LongText>
  )
}

function Code({ text }: { text: string }): ReactNode {
  return (
    <LongText text={text} limit={20_000} whole={use(PointedAt)}>
      {(shown) => (
        <pre>
          <TerminalText text={shown} />
        </pre>
      )}
    </LongText>
  )
}

function ToolInput({ input }: { input: Json }): ReactNode {
  if (!isRecord(input)) return <Code text={asText(input)} />
  if (Object.keys(input).length === 0) return <span className="muted">No arguments</span>
  return (
    <dl className="stack tight">
      {Object.entries(input).map(([name, value]) => (
        <div key={name}>
          <dt className="muted small">{`${name}\n`}</dt>
          <dd>
            <Code text={asText(value)} />
          </dd>
        </div>
      ))}
    </dl>
  )
}

function inputLine(input: Json): string {
  if (!isRecord(input)) return asText(input)
  const entries = Object.entries(input)
  return entries
    .map(([name, value]) => (entries.length > 1 ? `${name}: ${asText(value)}` : asText(value)))
    .join(', ')
}
