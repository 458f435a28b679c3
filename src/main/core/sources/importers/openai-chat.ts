import type { PartDraft, StepDraft } from '#core/benchmark/traces/part.ts'
import { recordsWith } from '#core/lib/documents/document.ts'
import { asText, dig, idOf, listOf, recordOf, textOf } from '#core/lib/documents/loose.ts'
import { amountOf, countOf } from '#core/lib/documents/quoted.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import type { Json } from '#shared/model/json.ts'
import type { Ledger } from '#shared/model/ledger.ts'
import { chatStep, countToolCalls, firstPrompt, lastAnswer, withToolNames } from './chat.ts'
import {
  entriesOf,
  type ImportContext,
  type Importer,
  type IncomingTrace,
  idFromText,
  importedLedger,
  namedInFile,
  OFF_SCALE,
  paidOf,
  rewardOf,
} from './importer.ts'
import { withPicturesBeside } from './pictures.ts'

export const tauBench: Importer = {
  format: 'tau-bench',
  hasRows: true,
  async open(document, context) {
    const rows = await recordsWith(document, (keys) => keys.includes('traj') && keys.includes('task_id'))
    if (!rows) return null
    // Each domain counts its tasks from 0, and only the policy says which domain it is.
    const policy =
      rows.sample.map((row) => textOf(recordOf(listOf(dig(row, 'traj'))[0]).content)).find(Boolean) ?? ''
    const domain =
      /^# (\w+) agent policy/i.exec(policy)?.[1]?.toLowerCase() ?? idFromText('', policy).slice(1)
    return entriesOf(rows, (row) => trial(recordOf(row), domain, context))
  },
}

export const openAiChat: Importer = {
  format: 'openai-chat',
  hasRows: true,
  async open(document, context) {
    const rows = await recordsWith(document, (keys) => keys.includes('messages'))
    return rows && entriesOf(rows, (row) => conversation(recordOf(row), context))
  },
}

function ledgerOf(reward: unknown, { options, warn }: ImportContext): Ledger | null {
  const score = rewardOf(reward, options)
  if (score === null && asText(reward))
    warn({
      message: 'Some rewards are not a number from 0 to 1, so those traces are unscored.',
      remedy: OFF_SCALE,
    })
  return score === null ? null : importedLedger('reward', score, `Its reward is ${Number(reward)}.`)
}

function trial(row: Record<string, unknown>, domain: string, context: ImportContext): IncomingTrace {
  const id = idOf(row.task_id)
  if (id === null) throw new BadInput('It has no task_id.')
  const error = textOf(dig(row.info, 'error'))
  const number = countOf(row.trial)
  const steps = stepsOf(row.traj, 'traj').map((step) =>
    step.role === 'tool' && step.text.startsWith('Error')
      ? { ...step, failure: 'The tool reported an error' }
      : step,
  )
  const facts = { source: 'tau-bench', epoch: number === null ? null : number + 1 }
  return {
    task: {
      id: `tau-${domain}/${id}`,
      prompt: textOf(dig(row.info, 'task', 'instruction')) ?? undefined,
      expectedOutput: goalOf(dig(row.info, 'task')),
    },
    identity: { kind: 'row', record: row },
    parts: [
      attempt(
        steps,
        ledgerOf(row.reward, context),
        error ? { ...facts, status: 'error', statusDetail: error } : facts,
      ),
    ],
  }
}

/** What its reward is measured against, without which a reviewer can't see why a trial failed. */
export function goalOf(task: unknown): string | undefined {
  const calls = listOf(dig(task, 'actions')).map(
    (each) => `Call ${asText(dig(each, 'name'))} ${asText(dig(each, 'kwargs') ?? dig(each, 'arguments'))}`,
  )
  return (
    [
      ...calls,
      ...listOf(dig(task, 'outputs') ?? dig(task, 'communicate_info')).map((each) => `Say ${asText(each)}`),
    ].join('\n') || undefined
  )
}

async function conversation(
  { messages, response, ...row }: Record<string, unknown>,
  context: ImportContext,
): Promise<IncomingTrace> {
  // A completion log keeps the last reply apart from the messages that it answers.
  const reply = dig(listOf(dig(response, 'choices'))[0], 'message')
  const steps = stepsOf(reply ? [...listOf(messages), reply] : messages, 'messages')
  if (steps.length === 0) throw new BadInput('It has no messages.')
  const usage = recordOf(dig(response, 'usage') ?? row.usage)
  const opening = steps.slice(0, steps.findIndex((step) => step.role === 'user') + 1)
  const id = idOf(row.task_id ?? row.instance_id ?? row.task) ?? idFromText('chat', opening)
  await withPicturesBeside(context.place, steps)
  const kept = Object.entries(row).filter(([, value]) => typeof value !== 'object')
  const facts = {
    ...namedInFile(textOf(row.model) ?? textOf(dig(response, 'model'))),
    modelVersion: textOf(dig(response, 'model')),
    inputTokens: countOf(usage.prompt_tokens ?? usage.input_tokens),
    outputTokens: countOf(usage.completion_tokens ?? usage.output_tokens),
    costUsd: amountOf(row.cost) ?? paidOf(row.response_cost),
  }
  return {
    task: {
      id,
      prompt: firstPrompt(steps),
    },
    identity: { kind: 'row', record: [messages, response, row] },
    parts: [
      {
        ...attempt(steps, ledgerOf(row.reward, context), facts),
        metadata: Object.fromEntries(kept) as Record<string, Json>,
      },
    ],
  }
}

function stepsOf(messages: unknown, field: string): StepDraft[] {
  if (!Array.isArray(messages)) throw new BadInput(`"${field}" is not a list of messages.`)
  return withToolNames(messages.map(chatStep))
}

function attempt(steps: StepDraft[], ledger: Ledger | null, facts: PartDraft['facts']): PartDraft {
  return {
    slot: 'attempt',
    facts: { ...facts, toolCalls: countToolCalls(steps) },
    output: lastAnswer(steps),
    steps,
    ledger,
  }
}
