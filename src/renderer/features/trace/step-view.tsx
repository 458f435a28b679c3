import { ChevronDown, ChevronRight, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { counted, excerpt } from '#shared/display.ts'
import { isRecord, type Json } from '#shared/json.ts'
import type { Step } from '#shared/trace.ts'
import { LongText } from '../../ui/long-text.tsx'
import { Markdown } from '../../ui/markdown.tsx'
import { Picture } from './images.tsx'

interface FoldState {
  isOpen: boolean
  onToggle(): void
}

interface Props {
  step: Step
  isLast: boolean
  fold(part: string): FoldState
}

const SPEAKERS: Record<Step['role'], string> = {
  system: 'System',
  user: 'User',
  assistant: 'Model',
  tool: '',
}
// Longer text takes the markdown parser long enough to be felt.
const MARKDOWN_UP_TO = 30_000

export function StepView({ step, isLast, fold }: Props): ReactNode {
  const calls = [...(step.toolCalls ?? []).entries()]
  const images = [...(step.images ?? []).entries()]
  return (
    <article className={`step ${step.role}`} style={isLast ? { paddingBottom: 'var(--space-5)' } : undefined}>
      <div className="speaker">{SPEAKERS[step.role]}</div>
      <div className="stack">
        {step.reasoning && (
          <Fold {...fold('reasoning')} title="Reasoning" preview={step.reasoning.replaceAll('**', '')}>
            <Prose text={step.reasoning} />
          </Fold>
        )}
        <Body step={step} fold={fold('text')} isAlone={calls.length + images.length === 0} />
        {calls.map(([index, { name, input }]) => (
          <Fold key={index} {...fold(`call ${index}`)} title={name} preview={inputLine(input)} isCode>
            <ToolInput input={input} />
          </Fold>
        ))}
        {images.map(([index, image]) => (
          <Picture key={index} image={image} label={`Image ${index + 1} of this step`} />
        ))}
      </div>
    </article>
  )
}

function Body({ step, fold, isAlone }: { step: Step; fold: FoldState; isAlone: boolean }): ReactNode {
  const text = step.role === 'tool' ? step.text.trimEnd() : step.text.trim()
  if (step.role === 'tool') {
    const lines = text ? counted(text.split('\n').length, 'line') : 'no output'
    return (
      <Fold {...fold} title={`Result, ${lines}`} preview={text} failure={step.failure} isCode>
        {step.failure && <p className="bad verbatim">{step.failure}</p>}
        <Code text={text} />
      </Fold>
    )
  }
  if (!text) return isAlone && <span className="muted">No text</span>
  if (step.role === 'system')
    return (
      <Fold {...fold} title="Instructions" preview={text}>
        <LongText text={text} limit={20_000} />
      </Fold>
    )
  return step.role === 'user' ? <LongText text={text} limit={700} /> : <Prose text={text} />
}

interface FoldProps extends FoldState {
  title: string
  preview: string
  failure?: string
  isCode?: boolean
  children: ReactNode
}

function Fold({ isOpen, onToggle, title, preview, failure, isCode, children }: FoldProps): ReactNode {
  const Preview = isCode ? 'code' : 'span'
  return (
    <div className="fold">
      <button type="button" className="row" aria-expanded={isOpen} onClick={onToggle}>
        {isOpen ? <ChevronDown /> : <ChevronRight />}
        <strong className="clip">{title}</strong>
        {failure && (
          <span className="badge bad">
            <X />
            {excerpt(failure, 30)}
          </span>
        )}
        {!isOpen && <Preview className="clip">{excerpt(preview, 160)}</Preview>}
      </button>
      {isOpen && <div>{children}</div>}
    </div>
  )
}

function Prose({ text }: { text: string }): ReactNode {
  return text.length > MARKDOWN_UP_TO ? (
    <LongText text={text} limit={MARKDOWN_UP_TO} />
  ) : (
    <Markdown text={text} />
  )
}

function Code({ text }: { text: string }): ReactNode {
  return (
    <LongText text={text} limit={20_000}>
      {(shown) => <pre>{shown}</pre>}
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
          <dt className="muted small">{name}</dt>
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

function asText(value: Json): string {
  return typeof value === 'string' ? value : JSON.stringify(value, null, 2)
}
