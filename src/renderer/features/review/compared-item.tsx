import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { type ReactNode, useRef, useState } from 'react'
import { CHOICE_LABELS, CHOICES, type Choice, type DeskTrace } from '#shared/model/queue.ts'
import { useCommands } from '../../app/commands.ts'
import { call } from '../../client/core.ts'
import { CountBadge } from '../../ui/badges.tsx'
import { Button } from '../../ui/button.tsx'
import { Facts } from '../../ui/facts.tsx'
import { Key } from '../../ui/key.tsx'
import { Loaded } from '../../ui/loaded.tsx'
import { LongText } from '../../ui/long-text.tsx'
import { Failure } from '../../ui/notice.tsx'
import { ScrollRegion } from '../../ui/scroll-region.tsx'
import { Evidence, type EvidenceHandle } from '../evidence/evidence.tsx'
import { useEvidenceKeys } from '../evidence/use-evidence-keys.ts'
import { guidanceOf } from '../task/packet.tsx'
import { deskTraceQuery, sourceOf } from './desk-data.ts'
import type { ItemProps } from './graded-item.tsx'
import { HiddenHoldout } from './hidden-holdout.tsx'
import { ItemHeader } from './item-header.tsx'

const LETTERS: Record<Choice, string> = { a: 'KeyA', b: 'KeyB', equal: 'KeyE' }

export function ComparedItem(props: ItemProps): ReactNode {
  const [unblind, setUnblind] = useState(false)
  const { id, other } = props.item
  const a = useQuery({ ...deskTraceQuery(id, unblind), placeholderData: keepPreviousData })
  const b = useQuery({ ...deskTraceQuery(other ?? id, unblind), placeholderData: keepPreviousData })
  const both = {
    data: a.data && b.data && ([a.data, b.data] as const),
    error: a.error ?? b.error,
    refetch: () => [a.refetch(), b.refetch()],
  }
  return (
    <Loaded query={both}>
      {(sides) =>
        sides.some((side) => side.masked) ? (
          <HiddenHoldout suite={props.queue.suite} onRevealed={() => props.desk.open(id)} />
        ) : (
          <Comparing {...props} sides={sides} onUnblind={() => setUnblind(true)} />
        )
      }
    </Loaded>
  )
}

interface Props extends ItemProps {
  sides: readonly [DeskTrace, DeskTrace]
  onUnblind(): void
}

function Comparing({ item, desk, error, sides, onUnblind }: Props): ReactNode {
  const [choice, setChoice] = useState(item.verdict as Choice | null)
  const [active, setActive] = useState(0)
  const panes = [useRef<EvidenceHandle>(null), useRef<EvidenceHandle>(null)]
  const keys = useEvidenceKeys((action) => panes[active]?.current?.run(action), ['select', 'note', 'excerpt'])
  const submit = (): void => {
    if (!choice) return
    if (choice === item.verdict) desk.advance()
    else
      desk.submit({
        verdict: choice,
        write: (spentMs) => call('queues.prefer', { item: item.id, choice, spentMs }),
      })
  }
  useCommands('Grade', [
    ...CHOICES.map((each, index) => ({
      label: CHOICE_LABELS[each],
      keys: [`Digit${index + 1}`, LETTERS[each]],
      run: () => setChoice(each),
    })),
    { label: 'Save, next', keys: ['Mod+Enter'], whileTyping: true, run: submit },
    { label: 'Give the keys to the other side', keys: ['KeyC'], run: () => setActive(1 - active) },
  ])
  const { packet } = sides[0]
  const prompt = packet.prompt && <LongText text={packet.prompt.trim()} limit={500} />
  return (
    <div className="side-by-side">
      <ItemHeader item={item} trace={sides[0]} desk={desk} onUnblind={onUnblind} />
      <ScrollRegion label="Task">
        <Facts facts={[['Prompt', prompt], ...guidanceOf(packet)]} />
      </ScrollRegion>
      {sides.map((trace, index) => (
        <section
          key={trace.traceId}
          className="side"
          aria-label={`Side ${'AB'[index]}`}
          aria-current={index === active || undefined}
          onPointerDown={() => setActive(index)}
        >
          <header className="row">
            <h2>{'AB'[index]}</h2>
            {!trace.blind && <span className="muted clip">{trace.model}</span>}
            {!trace.blind && <CountBadge trace={trace} />}
            <span className="spacer" />
            <span className="choice muted small">
              {index === active ? (
                'The keys act here'
              ) : (
                <>
                  Switch here <Key stroke="KeyC" />
                </>
              )}
            </span>
          </header>
          <Evidence
            ref={panes[index]}
            trace={trace}
            source={sourceOf(trace)}
            keys={index === active ? keys : undefined}
          />
        </section>
      ))}
      <footer className="row">
        <fieldset className="row" aria-label="Your choice">
          {CHOICES.map((each, index) => (
            <label key={each} className="button">
              <input type="radio" name="choice" checked={choice === each} onChange={() => setChoice(each)} />
              {CHOICE_LABELS[each]}
              <Key stroke={`Digit${index + 1}`} />
            </label>
          ))}
        </fieldset>
        <div className="spacer">
          <Failure error={error} />
        </div>
        <Button kind="primary" disabled={!choice} onClick={submit}>
          Save, next <Key stroke="Mod+Enter" />
        </Button>
      </footer>
    </div>
  )
}
