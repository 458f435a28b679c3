import { type ReactNode, useState } from 'react'
import type { Question } from '#shared/model/finding.ts'
import { estimateOfQuestion } from '#shared/text/findings.ts'
import { go } from '../../app/navigation.ts'
import { useJob } from '../../client/jobs.ts'
import { useAction, useCall } from '../../client/queries.ts'
import { inWindowWords } from '../../client/remedies.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { AreaField, Form, NumberField, SelectField, TextField } from '../../ui/field.tsx'
import { JobProgress } from '../../ui/job-progress.tsx'
import { Failure, Notice } from '../../ui/notice.tsx'
import { PlacedMessages } from '../../ui/placed-messages.tsx'
import { useKnownModels } from '../providers/model-choices.tsx'
import { execute } from '../runs/execution.ts'

const TRIED_ON = 10

export function QuestionDialog({
  suite,
  initial,
  onClose,
}: {
  suite: string
  initial: Question
  onClose(): void
}): ReactNode {
  const known = useKnownModels()
  const [question, setQuestion] = useState(initial)
  const [chosen, setChosen] = useState<string>()
  const [capUsd, setCapUsd] = useState<number | null>(null)
  const judge = chosen ?? known[0]
  const estimate = useJob('findings.ask')
  const plan = useJob('findings.ask')
  const trial = useJob('runs.execute')
  const reveal = useAction('holdouts.reveal')
  const kind = question.kind.trim()
  const answers = useCall('findings.answers', { suite, kind }, { enabled: kind !== '' }).data ?? []
  const request = { suite, question, judge: judge ?? '', capUsd: capUsd ?? undefined }
  const working = [estimate, plan, trial].find(({ isPending }) => isPending)
  const isIncomplete = !judge || !kind || !question.text.trim()

  const change = (part: Partial<Question>): void => {
    setQuestion({ ...question, ...part })
    estimate.reset()
  }
  const tryIt = (): void => {
    estimate.reset()
    plan.mutate(
      { ...request, limit: TRIED_ON },
      { onSuccess: ({ run }) => run !== null && trial.mutate({ run }) },
    )
  }
  const askAll = (): void =>
    plan.mutate(request, {
      onSuccess({ run }) {
        if (run !== null) void execute({ run })
        go({ name: 'runs' })
      },
    })

  return (
    <Dialog
      title="Ask a question"
      description="A model answers yes or no for each trace, and quotes its evidence. No score changes."
      busy={working !== undefined}
      onClose={onClose}
    >
      <Form onSubmit={tryIt}>
        <AreaField
          label="Question"
          placeholder="Did it guess a value that it could have looked up?"
          value={question.text}
          onChange={(text) => change({ text })}
        />
        <div className="field-pairs">
          <TextField
            label="Short name"
            placeholder="Guessed"
            value={question.kind}
            onChange={(name) => change({ kind: name })}
          />
          <SelectField
            label="Model"
            value={judge ?? ''}
            options={known.map((model) => [model, model])}
            onChange={(model) => {
              setChosen(model)
              estimate.reset()
            }}
          />
          <NumberField label="Spending cap, in $" placeholder="None" initial={null} onChange={setCapUsd} />
        </div>
        {known.length === 0 && <Notice tone="warn">Set up a provider and a model in Settings first.</Notice>}
        <PlacedMessages
          title="Answers"
          messages={answers.map(({ task, model, isYes, step, quote, cause }) => [
            `${isYes ? 'Yes' : 'No'}: ${[task, model].filter(Boolean).join(', ')}${step ? `, step ${step}` : ''}`,
            `${cause || 'This is a holdout.'}${quote && ` “${quote}”`}`,
          ])}
        />
        {answers.some(({ cause }) => !cause) && (
          <div className="row">
            <Button onClick={() => reveal.mutate({ suite })}>Reveal this suite's holdouts</Button>
          </div>
        )}
        {trial.data?.reasons.map((reason) => (
          <Notice key={reason} tone="warn">
            {reason}
          </Notice>
        ))}
        {estimate.data && (
          <Notice>
            {[estimateOfQuestion(estimate.data), ...estimate.data.estimate.obstacles.map(inWindowWords)].join(
              ' ',
            )}
          </Notice>
        )}
        <Failure error={estimate.error ?? plan.error ?? trial.error} />
        {working ? (
          <JobProgress tracked={working.tracked} label="Asking" />
        ) : (
          <div className="row end">
            <Button type="submit" disabled={isIncomplete}>
              Try it on {TRIED_ON} traces
            </Button>
            <Button
              kind="primary"
              disabled={isIncomplete || estimate.data?.traces === 0}
              onClick={() => (estimate.data ? askAll() : estimate.mutate({ ...request, estimateOnly: true }))}
            >
              {estimate.data ? 'Start the run' : 'Ask about all'}
            </Button>
          </div>
        )}
      </Form>
    </Dialog>
  )
}
