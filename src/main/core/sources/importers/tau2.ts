import type { StepDraft } from '#core/benchmark/traces/part.ts'
import {
  asText,
  dig,
  idOf,
  isoTimeOf,
  listOf,
  recordOf,
  sumKnown,
  textOf,
} from '#core/lib/documents/loose.ts'
import { amountOf, countOf, flagOf } from '#core/lib/documents/quoted.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import { isRecord } from '#shared/model/json.ts'
import type { TraceFacts } from '#shared/model/trace.ts'
import { chatStep, countToolCalls, lastAnswer, withToolNames } from './chat.ts'
import {
  entriesOf,
  type ImportContext,
  type Importer,
  type IncomingTrace,
  importedLedger,
  namedInFile,
  paidOf,
  rewardOf,
} from './importer.ts'
import { goalOf } from './openai-chat.ts'

type Fields = Record<string, unknown>

// Any other reason is a fault of the simulated user or of the harness.
const ENDINGS = new Map<unknown, Partial<TraceFacts>>([
  ['user_stop', { status: 'completed' }],
  ['agent_stop', { status: 'completed' }],
  ['max_steps', { status: 'failed', endedBy: 'step-limit' }],
  ['too_many_errors', { status: 'failed', endedBy: 'gave-up' }],
  ['agent_error', { status: 'failed', endedBy: 'crashed' }],
  ['context_window_exceeded', { status: 'failed', endedBy: 'context-limit' }],
  ['timeout', { status: 'timeout', endedBy: 'time-limit' }],
])

export const tau2: Importer = {
  format: 'tau2-bench',
  async open(file, context) {
    if (file.kind !== 'object' || !file.has('simulations') || !file.has('info')) return null
    const info = recordOf(await file.get('info'))
    const tasks = new Map(
      listOf(await file.get('tasks')).map((task) => [idOf(dig(task, 'id')), recordOf(task)]),
    )
    return entriesOf({ items: () => file.items('simulations') }, (simulation) =>
      incoming(recordOf(simulation), info, tasks, context),
    )
  },
}

function incoming(
  simulation: Fields,
  info: Fields,
  tasks: Map<string | null, Fields>,
  { options }: ImportContext,
): IncomingTrace {
  const id = idOf(simulation.task_id)
  if (id === null) throw new BadInput('The simulation has no task_id.')
  const task = tasks.get(id) ?? {}
  const messages = listOf(simulation.messages)
    .flatMap((each) => listOf(dig(each, 'tool_messages') ?? [each]))
    .map(recordOf)
  const steps = withToolNames(messages.map(stepOf))
  // The simulated user is a model too, and its tokens and cost are not the agent's.
  const tokens = (name: string): number | null =>
    sumKnown(
      messages.filter(({ role }) => role === 'assistant').map(({ usage }) => countOf(dig(usage, name))),
    )
  const reason = textOf(simulation.termination_reason)
  const ending = reason === null ? {} : (ENDINGS.get(reason) ?? { status: 'error' })
  const reward = dig(simulation.reward_info, 'reward')
  const score = rewardOf(reward, options)
  const trial = countOf(simulation.trial)
  const seconds = amountOf(simulation.duration)
  const instructions = dig(task.user_scenario, 'instructions')
  const asked = isRecord(instructions)
    ? ['reason_for_call', 'known_info', 'task_instructions'].map((key) => instructions[key])
    : [instructions]

  return {
    task: {
      id: `tau2-${textOf(dig(info.environment_info, 'domain_name')) ?? 'bench'}/${id}`,
      prompt: asked.flatMap((each) => textOf(each) ?? []).join('\n\n') || undefined,
      expectedOutput: goalOf(task.evaluation_criteria),
    },
    identity: {
      kind: 'keyed',
      key: [textOf(simulation.id), textOf(simulation.start_time), trial],
      record: null,
    },
    parts: [
      {
        slot: 'attempt',
        facts: {
          ...namedInFile(textOf(dig(info.agent_info, 'llm'))),
          ...ending,
          statusDetail: ending.status === 'completed' ? null : reason,
          source: 'tau2-bench',
          createdAt: isoTimeOf(simulation.start_time),
          epoch: trial === null ? null : trial + 1,
          runSeed: countOf(simulation.seed),
          latencyMs: seconds === null ? null : Math.round(seconds * 1000),
          costUsd: paidOf(simulation.agent_cost),
          inputTokens: tokens('prompt_tokens'),
          outputTokens: tokens('completion_tokens'),
          toolCalls: countToolCalls(steps),
        },
        output: lastAnswer(steps),
        steps,
        metadata: { 'simulated user': textOf(dig(info.user_info, 'llm')) },
      },
      {
        slot: 'verdict',
        facts: {},
        ledger: score === null ? null : importedLedger('reward', score, `Its reward is ${Number(reward)}.`),
      },
    ],
  }
}

/** The simulated user has tools of their own, whose calls and results are not the agent's. */
function stepOf(message: Fields, index: number): StepDraft {
  const { toolCalls = [], ...step } = chatStep({ ...message, tool_call_id: message.id }, index)
  if (step.role === 'tool' && message.requestor === 'user')
    return { role: 'user', text: `(Their tool answers: ${step.text})` }
  if (step.role === 'tool')
    return { ...step, failure: flagOf(message.error) ? 'The tool reported an error' : undefined }
  if (step.role === 'assistant') return { ...step, toolCalls: toolCalls.length > 0 ? toolCalls : undefined }
  const uses = toolCalls.map(({ name, input }) => `(They use their tool ${name} ${asText(input)})`)
  return { ...step, text: [step.text, ...uses].filter(Boolean).join('\n') }
}
