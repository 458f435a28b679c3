import { ChevronDown, ChevronUp, X } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, type Ref, use, useEffect, useEffectEvent, useState } from 'react'
import { showCount } from '#shared/text/display.ts'
import { Button } from '../../../ui/button.tsx'
import { ToolButton } from '../pane/controls.tsx'
import { PaneContext, stepOf, type Target, usePane } from '../pane/pane.ts'
import { useSource, type ViewedTrace } from '../pane/source.ts'
import { type Found, findAll, MOST_MATCHES } from './scan.ts'

interface Props {
  trace: Pick<ViewedTrace, 'output' | 'stepCount' | 'hasPatch'>
  /** The tab that shows, where the first match is looked for. */
  tab: string
  ref: Ref<HTMLInputElement>
  show(target: Target): void
  onClose(): void
}

const TYPING_MS = 120

export function FindBar({ trace, tab, ref, show, onClose }: Props): ReactNode {
  const { store } = use(PaneContext)
  const source = useSource()
  const query = usePane((state) => state.query) ?? ''
  const [found, setFound] = useState<Found | null>(null)
  const [error, setError] = useState<Error | null>(null)
  const [current, setCurrent] = useState(0)
  const matches = found?.matches ?? []

  const goTo = (index: number, among = matches): void => {
    const wrapped = (index + among.length) % among.length
    const match = among[wrapped]
    if (!match) return
    setCurrent(wrapped)
    show(match)
  }
  const find = useEffectEvent(async (signal: AbortSignal) => {
    const from = tab === 'Transcript' ? store.getState().step : -1
    const isOnward = (match: Target): boolean =>
      tab === 'Diff' ? match.kind === 'patch-line' : (stepOf(match) ?? -1) >= from
    let hasMoved = false
    for await (const soFar of findAll(source, trace, query)) {
      if (signal.aborted) return
      setFound(soFar)
      const first = soFar.matches.findIndex(isOnward)
      if (hasMoved || (first < 0 && soFar.done < soFar.total)) continue
      hasMoved = true
      goTo(Math.max(0, first), soFar.matches)
    }
  })
  useEffect(() => {
    setFound(null)
    setError(null)
    if (!query) return undefined
    const stop = new AbortController()
    const timer = setTimeout(() => find(stop.signal).catch(setError), TYPING_MS)
    return () => {
      clearTimeout(timer)
      stop.abort()
    }
  }, [query])

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.ctrlKey || event.metaKey || event.nativeEvent.isComposing) return
    if (event.key === 'Enter') goTo(current + (event.shiftKey ? -1 : 1))
    else if (event.key === 'Escape') onClose()
    else return
    event.preventDefault()
  }
  return (
    <div className="evidence-bar find-bar">
      <input
        ref={ref}
        type="text"
        aria-label="Find in the trace"
        placeholder="Find in the steps, answer and patch"
        autoComplete="off"
        maxLength={500}
        value={query}
        onChange={(event) => store.setState({ query: event.target.value, target: null })}
        onKeyDown={onKeyDown}
      />
      <span role="status" className={`small figure ${error ? 'bad' : 'muted'}`}>
        {error?.message ?? (found && standing(found, current))}
      </span>
      <span className="spacer" />
      <Button kind="quiet" icon={ChevronUp} aria-label="Previous match" onClick={() => goTo(current - 1)} />
      <ToolButton icon={ChevronDown} label="Next match" shortcut="Enter" onClick={() => goTo(current + 1)} />
      <ToolButton icon={X} label="Close find" shortcut="Esc" onClick={onClose} />
    </div>
  )
}

function standing({ matches, done, total }: Found, current: number): string {
  if (done < total) return `${showCount(matches.length)} so far, ${Math.floor((100 * done) / total)}% read`
  if (matches.length === 0) return 'No match'
  return `${showCount(current + 1)} of ${matches.length === MOST_MATCHES ? 'the first ' : ''}${showCount(matches.length)}`
}
