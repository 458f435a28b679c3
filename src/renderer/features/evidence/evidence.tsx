import './evidence.css'
import { FileQuestion, Search } from 'lucide-react'
import { Tabs } from 'radix-ui'
import { type ReactNode, type Ref, use, useImperativeHandle, useLayoutEffect, useRef, useState } from 'react'
import { flushSync } from 'react-dom'
import type { Anchor } from '#shared/model/note.ts'
import { showCount } from '#shared/text/display.ts'
import { Empty } from '../../ui/empty.tsx'
import { attachedTo } from './images/image-frames.ts'
import { ActionButton } from './pane/controls.tsx'
import {
  type Actions,
  createPane,
  type EvidenceAction,
  PaneContext,
  type PaneProps,
  runAction,
  stepOf,
  type Target,
  usePane,
} from './pane/pane.ts'
import { type EvidenceSource, SourceContext, traceSource, type ViewedTrace } from './pane/source.ts'
import { useEvidence } from './pane/store.ts'
import { HOMES, type Tab, tabOf, tabsOf } from './tabs.tsx'
import { FindBar } from './text/find-bar.tsx'

export interface EvidenceHandle {
  run(action: EvidenceAction): void
  show(anchor: Anchor): void
  step(): number
}

interface Content {
  trace: ViewedTrace
  ref?: Ref<EvidenceHandle>
}

type Props = Content & PaneProps & { source?: EvidenceSource }

export function Evidence({ source, ...props }: Props): ReactNode {
  const from = source ?? traceSource(props.trace.traceId)
  return (
    <SourceContext value={from}>
      <Pane key={JSON.stringify(from.key)} {...props} />
    </SourceContext>
  )
}

function Pane({ trace, ref, ...lent }: Content & PaneProps): ReactNode {
  const [pane] = useState(createPane)
  return (
    <PaneContext value={{ ...pane, ...lent }}>
      <Views trace={trace} ref={ref} />
    </PaneContext>
  )
}

function Views({ trace, ref }: Content): ReactNode {
  const pane = use(PaneContext)
  const { store } = pane
  const chosen = useEvidence((state) => state.tab)
  const isFinding = usePane((state) => state.query !== null)
  const hint = usePane((state) => state.hint)
  const root = useRef<HTMLDivElement>(null)
  const findInput = useRef<HTMLInputElement>(null)
  // An answer that only repeats the last step gets a tab when a note or a search leads to it.
  const [isAnswerWanted, setAnswerWanted] = useState(false)
  const tabs = tabsOf(trace, attachedTo(pane.notes ?? [])).filter(
    (tab) => tab.has || (tab.name === 'Answer' && isAnswerWanted && trace.output !== null),
  )
  const current = tabs.find((tab) => tab.name === chosen) ?? tabs[0]

  const choose = (tab: string | undefined): void => {
    store.setState({ target: null, hint: '' })
    if (tab) useEvidence.setState({ tab })
  }
  const show = (target: Target): void => {
    choose(tabOf(target))
    if (tabOf(target) === 'Answer') setAnswerWanted(true)
    store.setState(({ step }) => ({ target: { ...target }, step: stepOf(target) ?? step }))
  }
  const turn = (by: number): void => choose(tabs.at((tabs.indexOf(current as Tab) + by) % tabs.length)?.name)
  const own: Actions = {
    nextTab: () => turn(1),
    previousTab: () => turn(-1),
    find() {
      flushSync(() => store.setState(({ query }) => ({ query: query ?? '' })))
      findInput.current?.focus()
      findInput.current?.select()
    },
    note: () => pane.onNote?.({ kind: 'trace' }),
    select: () =>
      store.setState({ hint: 'Text is selected in a transcript or an answer, and a region in an image.' }),
    excerpt: () => store.setState({ hint: 'An excerpt is taken from a transcript or an answer.' }),
  }
  const run = (action: EvidenceAction): void => {
    store.setState({ hint: '' })
    if (runAction(pane, action)) return
    own[action]?.()
    const home = HOMES[action]
    if (!home) return
    if (!tabs.some((tab) => tab.name === home))
      store.setState({ hint: `This trace has no ${home.toLowerCase()}.` })
    else flushSync(() => choose(home))
    if (home === 'Transcript') runAction(pane, action)
  }
  useImperativeHandle(ref, () => ({ run, show, step: () => store.getState().step }))

  useLayoutEffect(() => {
    const { arrival } = useEvidence.getState()
    if (arrival?.traceId !== trace.traceId) return
    useEvidence.setState({ arrival: null })
    if (arrival.tab === 'Answer') setAnswerWanted(true)
    if (arrival.anchor) show(arrival.anchor)
    if (arrival.find) store.setState({ query: arrival.find })
  })

  if (!current) {
    return (
      <Empty icon={FileQuestion} title="No transcript or patch was recorded">
        The source holds only a result. If this run has trajectories or predictions, import them into this
        suite, and they will join this trace.
      </Empty>
    )
  }
  const closeFind = (): void => {
    store.setState({ query: null })
    root.current?.querySelector<HTMLElement>('[role=tabpanel] section.scroll')?.focus({ preventScroll: true })
  }
  return (
    <Tabs.Root ref={root} className="evidence-pane" value={current.name} onValueChange={choose}>
      <div className="evidence-tabs row">
        <Tabs.List className="tab-list" aria-label="Evidence">
          {tabs.map(({ name, count }) => (
            <Tabs.Trigger key={name} className="tab" value={name}>
              {name}
              {count !== undefined && <span className="badge">{showCount(count)}</span>}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        {pane.keys?.nextTab && <kbd aria-hidden title="Next tab" data-key={pane.keys.nextTab} />}
        <span className="spacer" />
        <ActionButton action="find" icon={Search} label="Find" pressed={isFinding} of={own} />
      </div>
      {isFinding && (
        <FindBar
          ref={findInput}
          trace={{ ...trace, output: tabs[0]?.name === 'Answer' ? trace.output : null }}
          tab={current.name}
          show={show}
          onClose={closeFind}
        />
      )}
      {tabs.map(({ name, content }) => (
        <Tabs.Content key={name} value={name} tabIndex={-1}>
          {content}
        </Tabs.Content>
      ))}
      <p className="evidence-hint" aria-live="polite">
        {hint}
      </p>
    </Tabs.Root>
  )
}
