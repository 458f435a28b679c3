import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { contestedChecks } from '#shared/model/agreement.ts'
import { describeMark, type Mark, type Outcome } from '#shared/model/grade.ts'
import type { DeskTrace, OpenQueue, QueueItem } from '#shared/model/queue.ts'
import { inWords } from '#shared/text/display.ts'
import { call } from '../../client/core.ts'
import { CountBadge } from '../../ui/badges.tsx'
import { Button } from '../../ui/button.tsx'
import { Loaded } from '../../ui/loaded.tsx'
import { LongText } from '../../ui/long-text.tsx'
import { Notice } from '../../ui/notice.tsx'
import { SaveStatus } from '../../ui/save-status.tsx'
import { ExampleChoice } from '../grading/example-choice.tsx'
import { GradeHistory } from '../grading/grade-history.tsx'
import { LedgerSection } from '../grading/ledger-section.tsx'
import { Provenance } from '../grading/provenance.tsx'
import { Reviewing } from '../grading/reviewing.tsx'
import { fieldsOf, type GradeFields, useGrade } from '../grading/use-grade.ts'
import { deskTraceQuery, sourceOf } from './desk-data.ts'
import type { DeskActions } from './desk-store.ts'
import { HiddenHoldout } from './hidden-holdout.tsx'
import { ItemHeader } from './item-header.tsx'

export interface ItemProps {
  queue: OpenQueue
  item: QueueItem
  desk: DeskActions
  error: Error | null
}

export function GradedItem(props: ItemProps): ReactNode {
  const [unblind, setUnblind] = useState(false)
  const query = useQuery({ ...deskTraceQuery(props.item.id, unblind), placeholderData: keepPreviousData })
  return (
    <Loaded query={query}>
      {(trace) =>
        trace.masked ? (
          <HiddenHoldout suite={trace.suite} onRevealed={() => props.desk.open(props.item.id)} />
        ) : (
          <Grading {...props} trace={trace} refresh={query.refetch} onUnblind={() => setUnblind(true)} />
        )
      }
    </Loaded>
  )
}

interface Props extends ItemProps {
  trace: DeskTrace
  refresh(): Promise<unknown>
  onUnblind(): void
}

const STATUS_NOTICES = {
  error: 'This attempt ended in an infrastructure error, which is not counted against the model.',
  timeout: 'This attempt ran out of time.',
  failed: 'This attempt gave up, or used up a limit.',
}

function Grading({ queue, item, desk, error, trace, refresh, onUnblind }: Props): ReactNode {
  const final = queue.kind === 'adjudicate'
  const grade = useGrade(trace, final)
  const { marks } = grade.draft
  const submit = (): void => {
    if (grade.state === 'saved' && item.verdict) {
      desk.advance()
      return
    }
    const draft = grade.latest()
    desk.submit({
      verdict: draft.outcome as Outcome,
      trace: { ...trace, draft },
      write: (spentMs) =>
        grade
          .settled()
          .then(() =>
            call('queues.grade', { item: item.id, ...(fieldsOf(grade.latest()) as GradeFields), spentMs }),
          ),
    })
  }
  const without = ({ check }: Mark): Mark[] => marks.filter((mark) => mark.check !== check)
  const opinions = trace.grades.filter((each) => final && each.current && !each.final)
  const unmarked = contestedChecks(opinions.flatMap((each) => each.marks)).filter(
    (check) => !marks.some((mark) => mark.check === check),
  )
  const history = <GradeHistory grades={final ? trace.grades.filter((each) => each.current) : trace.grades} />
  return (
    <Reviewing
      trace={trace}
      source={sourceOf(trace)}
      criteria={trace.criteria}
      grade={grade}
      header={
        <ItemHeader item={item} trace={trace} desk={desk} onUnblind={onUnblind}>
          {!trace.blind && <span className="muted clip">{trace.model ?? 'Model unknown'}</span>}
          {!trace.blind && <CountBadge trace={trace} />}
        </ItemHeader>
      }
      above={
        <>
          {trace.status !== 'completed' && (
            <div className="section">
              <Notice tone="warn">{STATUS_NOTICES[trace.status]}</Notice>
            </div>
          )}
          {unmarked.length > 0 && (
            <div className="section">
              <Notice tone="warn">
                Reviewers differ on {inWords(unmarked)}. The dispute stays open until you mark{' '}
                {unmarked.length > 1 ? 'them' : 'it'}.
              </Notice>
            </div>
          )}
          {final && history}
          {!trace.blind && (
            <LedgerSection trace={trace} onMark={(mark) => grade.edit({ marks: [...without(mark), mark] })} />
          )}
          {marks.map(
            (mark) =>
              mark.override && (
                <div key={mark.check} className="section row">
                  <span className="wrap spacer small">With your grade, {describeMark(mark)}</span>
                  <Button
                    kind="quiet"
                    icon={X}
                    aria-label={`Drop the override of ${mark.check}`}
                    onClick={() => grade.edit({ marks: without(mark) })}
                  />
                </div>
              ),
          )}
        </>
      }
      submitting={{
        title: final ? 'Your final grade' : 'Your grade',
        verb: 'Save, next',
        status: <SaveStatus state={grade.state} />,
        error,
      }}
      onSubmit={submit}
      refresh={refresh}
    >
      {trace.packet.prompt && (
        <section className="section stack" aria-label="Prompt">
          <h2>Prompt</h2>
          <LongText text={trace.packet.prompt.trim()} limit={700} />
        </section>
      )}
      {!trace.blind && !queue.fromPack && <ExampleChoice trace={trace} />}
      {!final && history}
      {!trace.blind && <Provenance trace={trace} />}
    </Reviewing>
  )
}
