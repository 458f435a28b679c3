import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { X } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import type { Input } from '#shared/api/index.ts'
import type { CheckForm, Trial } from '#shared/api/tasks.ts'
import { SAMPLE_KINDS } from '#shared/model/task.ts'
import { excerpt, showScore } from '#shared/text/display.ts'
import { call } from '../../client/core.ts'
import { TextEditor } from '../../editor/text-editor.tsx'
import { Button } from '../../ui/button.tsx'
import { Highlighted } from '../../ui/highlighted.tsx'
import { LedgerRows } from '../../ui/ledger-rows.tsx'
import { Failure, Notice } from '../../ui/notice.tsx'
import { ScrollRegion } from '../../ui/scroll-region.tsx'
import { checksOf, numberIn } from './task-form.ts'
import type { TaskEditing } from './use-task-form.ts'

const TYPING_PAUSE_MS = 250

export function TryPanel({
  form,
  edit,
  suite,
  forms,
}: TaskEditing & { suite: string; forms: CheckForm[] }): ReactNode {
  const [{ answer, loads }, setAnswer] = useState({ answer: '', loads: 0 })
  const trial = useTrial({
    suite,
    checks: checksOf(form, forms),
    passMark: numberIn(form.text.passMark),
    answer,
  })
  return (
    <ScrollRegion label="Try an answer">
      <section className="section stack">
        <h2>Try an answer</h2>
        <TextEditor
          key={loads}
          label="Answer to try"
          initial={answer}
          lines={5}
          onChange={(typed) => setAnswer({ answer: typed, loads })}
        />
        <Failure error={trial.error} />
        {answer && trial.data ? (
          <Outcome {...trial.data} />
        ) : (
          <p className="muted">Paste an answer to see what each check makes of it.</p>
        )}
      </section>
      <section className="section stack">
        <h2>Sample answers</h2>
        <div className="row wrapping">
          <span className="muted">Keep as</span>
          {SAMPLE_KINDS.map((kind) => (
            <Button
              key={kind}
              disabled={!answer}
              onClick={() => edit({ samples: [...form.samples, { kind, answer }] })}
            >
              {kind}
            </Button>
          ))}
        </div>
        {[...form.samples.entries()].map(([index, sample]) => (
          <div key={index} className="row">
            <span className="badge">{sample.kind}</span>
            <button
              type="button"
              className="link clip spacer"
              title="Try it"
              onClick={() => setAnswer({ answer: sample.answer, loads: loads + 1 })}
            >
              {excerpt(sample.answer) || 'Empty'}
            </button>
            <Button
              kind="quiet"
              icon={X}
              aria-label={`Remove sample ${index + 1}`}
              onClick={() => edit({ samples: form.samples.toSpliced(index, 1) })}
            />
          </div>
        ))}
      </section>
    </ScrollRegion>
  )
}

interface Tried {
  trial: Trial
  /** The text that the spans refer to, which may be a keystroke behind the editor. */
  answer: string
}

function useTrial(input: Input<'tasks.try'>): { data: Tried | undefined; error: Error | null } {
  const typed = JSON.stringify(input)
  const [paused, setPaused] = useState(typed)
  useEffect(() => {
    const timer = setTimeout(() => setPaused(typed), TYPING_PAUSE_MS)
    return () => clearTimeout(timer)
  }, [typed])
  const settled: Input<'tasks.try'> = JSON.parse(paused)
  return useQuery({
    queryKey: ['tasks.try', paused],
    queryFn: async () => ({ trial: await call('tasks.try', settled), answer: settled.answer }),
    enabled: settled.answer !== '',
    placeholderData: keepPreviousData,
    gcTime: 0,
  })
}

function Outcome({ trial, answer }: Tried): ReactNode {
  const [chosen, setChosen] = useState<string>()
  if (trial.kind === 'mistaken')
    return (
      <Notice tone="warn">
        {trial.mistakes.map(({ field, message }) => `${field} ${message}`).join('\n')}
      </Notice>
    )
  const span = trial.rows.find((row) => row.check === chosen)?.span
  const verdict = trial.scoreRange
    ? `${trial.scoreRange.map(showScore).join(' to ')}, pending`
    : `${showScore(trial.score)} of 100, ${trial.passed ? 'passed' : 'not passed'}`
  return (
    <>
      <strong role="status">{verdict}</strong>
      {span && <Highlighted text={answer} span={span} />}
      <LedgerRows rows={trial.rows} chosen={chosen} onChoose={setChosen} />
    </>
  )
}
