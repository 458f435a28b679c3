import { ArrowLeft } from 'lucide-react'
import { type ReactNode, useMemo, useRef, useState } from 'react'
import type { Screen } from '#shared/api/places.ts'
import type { TraceDetail } from '#shared/model/trace.ts'
import { showCounted } from '#shared/text/counting.ts'
import { backTo, go, stay } from '../../app/navigation.ts'
import { useAction, useCall } from '../../client/queries.ts'
import { CountBadge } from '../../ui/badges.tsx'
import { Button } from '../../ui/button.tsx'
import { AreaField } from '../../ui/field.tsx'
import { Loaded, together } from '../../ui/loaded.tsx'
import { LongText } from '../../ui/long-text.tsx'
import { Failure } from '../../ui/notice.tsx'
import { SaveStatus } from '../../ui/save-status.tsx'
import { ScrollRegion } from '../../ui/scroll-region.tsx'
import { Patch } from '../evidence/patch/patch-view.tsx'
import { Masked } from '../holdouts/masked.tsx'
import { AlignedTranscripts } from './aligned-transcripts.tsx'
import { betweenPatches } from './between-patches.ts'
import { attemptName } from './compare-button.tsx'
import './compare.css'

type Props = Extract<Screen, { name: 'compare' }>
type Pair = readonly [TraceDetail, TraceDetail]

export function CompareScreen(props: Props): ReactNode {
  const a = useCall('traces.get', { traceId: props.a }, { fresh: true })
  const b = useCall('traces.get', { traceId: props.b }, { fresh: true })
  return (
    <Loaded query={together(a, b)}>
      {() => {
        const pair = [a.data, b.data] as Pair
        const masked = pair.find((trace) => trace.masked)
        return masked ? (
          <Masked suite={masked.suite} task={masked.task} />
        ) : (
          <Comparison {...props} pair={pair} />
        )
      }}
    </Loaded>
  )
}

function Comparison({ pair, ...screen }: Props & { pair: Pair }): ReactNode {
  const views = [
    ['Transcripts', pair.some(({ stepCount }) => stepCount > 0)],
    ['Patches', pair.some(({ hasPatch }) => hasPatch)],
    ['Answers', true],
  ].flatMap(([name, has]) => (has ? String(name) : []))
  const [view, setView] = useState(views[0])
  return (
    <div className="compare">
      <header className="bar row">
        <Button
          kind="quiet"
          icon={ArrowLeft}
          aria-label="Back"
          onClick={() => backTo({ name: 'traces' }, 'traces', 'trace')}
        />
        <h1 className="clip spacer">{[...new Set(pair.map(({ task }) => task))].join(' and ')}</h1>
        <nav className="tab-list" aria-label="What to compare">
          {views.map((name) => (
            <button
              key={name}
              type="button"
              className="tab"
              aria-current={name === view ? 'page' : undefined}
              onClick={() => setView(name)}
            >
              {name}
            </button>
          ))}
        </nav>
      </header>
      <div className="both-sides">
        {pair.map((trace, side) => (
          <div key={trace.traceId} className="section row">
            <strong>{'AB'[side]}</strong>
            <button
              type="button"
              className="link clip spacer"
              onClick={() => go({ name: 'trace', traceId: trace.traceId })}
            >
              {attemptName(trace)}
            </button>
            <span className="figure">{showCounted(trace)}</span>
            <CountBadge trace={trace} />
          </div>
        ))}
      </div>
      {view === 'Transcripts' && <AlignedTranscripts a={screen.a} b={screen.b} />}
      {view === 'Patches' && <Patches a={screen.a} b={screen.b} />}
      {view === 'Answers' && (
        <ScrollRegion label="Both answers">
          <div className="both-sides">
            {pair.map(({ traceId, output }) => (
              <div key={traceId} className="section">
                <LongText text={output ?? 'No answer was recorded.'} limit={20_000} />
              </div>
            ))}
          </div>
        </ScrollRegion>
      )}
      <Verdict pair={pair} screen={screen} />
    </div>
  )
}

function Patches({ a, b }: { a: string; b: string }): ReactNode {
  const ours = useCall('traces.patch', { traceId: a }, { fresh: true })
  const theirs = useCall('traces.patch', { traceId: b }, { fresh: true })
  const between = useMemo(() => betweenPatches(ours.data ?? '', theirs.data ?? ''), [ours.data, theirs.data])
  return (
    <Loaded query={together(ours, theirs)}>
      {() => (
        <div className="with-bar">
          <p className="section muted">
            {between
              ? 'Removed lines are only in what A left, and added lines only in what B left.'
              : ours.data === theirs.data
                ? 'The two patches are the same.'
                : 'They leave the same lines of text. Open each for its renames, modes and binary files.'}
          </p>
          {between && <Patch patch={between} />}
        </div>
      )}
    </Loaded>
  )
}

/** The words are part of the window's place until they are saved, so they outlive a reload or a visit elsewhere. */
function Verdict({ pair, screen }: { pair: Pair; screen: Props }): ReactNode {
  const unsaved = useCall('places.unsavedReason', { a: screen.a, b: screen.b }, { fresh: true }).data
  const why = screen.why ?? unsaved ?? ''
  const latest = useRef(why)
  latest.current = why
  const save = useAction('notes.save')
  const write = (text: string): void => stay({ screen: { ...screen, why: text } })
  const prefer = (better: TraceDetail, other: TraceDetail): void =>
    save.mutate(
      { traceId: better.traceId, text: `Better than ${attemptName(other)}: ${why.trim()}` },
      { onSuccess: () => latest.current === why && write('') },
    )
  return (
    <div className="section row bottom verdict">
      <div className="spacer">
        <AreaField
          label="Why is one better?"
          value={why}
          onChange={write}
          placeholder="It is saved as an internal note on the better attempt."
        />
        <Failure error={save.error} />
      </div>
      {save.isSuccess && !why && <SaveStatus state="saved" />}
      {pair.map((trace, side) => (
        <Button
          key={trace.traceId}
          disabled={!why.trim() || save.isPending}
          onClick={() => prefer(trace, pair[1 - side] as TraceDetail)}
        >
          {'AB'[side]} is better
        </Button>
      ))}
    </div>
  )
}
