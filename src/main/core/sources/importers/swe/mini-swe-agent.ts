import type { StepDraft } from '#core/benchmark/traces/part.ts'
import type { JsonList, JsonObject } from '#core/lib/documents/json-document.ts'
import {
  amountOf,
  asText,
  countOf,
  dig,
  listOf,
  recordOf,
  sumKnown,
  textOf,
} from '#core/lib/documents/loose.ts'
import { isRecord } from '#shared/model/json.ts'
import { chatStep, countToolCalls, lastAnswer, responseSteps } from '../chat.ts'
import { fileName } from '../identity/run-folder.ts'
import type { Importer, IncomingTrace } from '../importer.ts'
import { type ImportContext, paidOf } from '../importer.ts'
import { withPicturesBeside } from '../pictures.ts'
import { statusOfExit } from './exit-status.ts'

interface Trajectory {
  instance: string | null
  info: Record<string, unknown>
  messages: Record<string, unknown>[]
}

// The agent runs a command only when its reply holds exactly one such block.
const COMMAND_BLOCK = /```(?:bash|mswea_bash_command)[ \t]*\r?\n(.*?)\r?\n```/gs
const OBSERVATION = /^\s*<returncode>(-?\d+)<\/returncode>\s*/

export const miniSweAgent: Importer = {
  format: 'mini-swe-agent',
  async open(file, context) {
    if (
      file.kind === 'object' &&
      file.has('messages') &&
      (file.has('trajectory_format') || file.has('info'))
    ) {
      return [{ where: 'whole file', read: async () => incoming(await fromObject(file), context) }]
    }
    if (
      file.kind === 'list' &&
      file.sample.length > 0 &&
      file.sample.every((item) => isRecord(item) && ('role' in item || isResponsesItem(item)))
    ) {
      return [{ where: 'whole file', read: async () => incoming(await fromBareList(file), context) }]
    }
    return null
  },
}

async function fromObject(file: JsonObject): Promise<Trajectory> {
  return {
    instance: textOf(await file.get('instance_id')),
    info: recordOf(await file.get('info')),
    messages: listOf(await file.get('messages')).map(recordOf),
  }
}

async function fromBareList(file: JsonList): Promise<Trajectory> {
  return {
    instance: null,
    info: {},
    messages: await Array.fromAsync(file.items(), (item) => recordOf(item.read())),
  }
}

function isResponsesItem({ object, type }: Record<string, unknown>): boolean {
  return object === 'response' || type === 'function_call_output'
}

/** On the Responses API, a reply is stored whole and a result has no role. */
function stepOf(message: Record<string, unknown>, index: number): StepDraft {
  if (!isResponsesItem(message)) return chatStep(message, index)
  return (
    responseSteps(message.object === 'response' ? listOf(message.output) : [message])[0] ?? {
      role: 'assistant',
      text: '',
    }
  )
}

async function incoming(
  { instance, info, messages: all }: Trajectory,
  { path, place }: ImportContext,
): Promise<IncomingTrace> {
  const id = instance ?? fileName(path).replace(/(\.traj)?\.jsonl?$/i, '')
  // Version 2 ends with a bookkeeping message that repeats `info`.
  const messages = all.filter((message) => message.role !== 'exit')
  const chat = await withPicturesBeside(place, messages.map(stepOf))
  const steps = readable(chat, messages)
  const responses = messages
    .map((message) => (message.object === 'response' ? message : dig(message, 'extra', 'response')))
    .filter(isRecord)
  const tokens = (...names: string[]): number | null =>
    sumKnown(
      responses.map((response) =>
        countOf(names.map((name) => dig(response, 'usage', name)).find(Number.isFinite)),
      ),
    )
  const model = textOf(dig(info, 'config', 'model', 'model_name'))
  const [first] = responses
  const created = amountOf(first?.created ?? first?.created_at) ?? Number.NaN
  // Seconds by OpenAI's reference, but milliseconds from some compatible servers.
  const started = new Date(created < 1e11 ? created * 1000 : created)
  return {
    task: { id, prompt: issueIn(chat.find((step) => step.role === 'user')?.text) },
    identity: { kind: 'run', record: [all, info] },
    parts: [
      {
        slot: 'attempt',
        facts: {
          ...statusOfExit(textOf(info.exit_status)),
          model,
          modelNamedBy: model === null ? null : 'file',
          provider: textOf(first?.provider),
          modelVersion: textOf(first?.model),
          // A bare list of messages could be anyone's.
          source:
            Object.keys(info).length > 0 || countToolCalls(steps) > countToolCalls(chat)
              ? ['mini-swe-agent', textOf(info.mini_version)].filter(Boolean).join(' ')
              : null,
          createdAt: started.toJSON(),
          costUsd: paidOf(dig(info, 'model_stats', 'instance_cost')),
          inputTokens: tokens('prompt_tokens', 'input_tokens'),
          outputTokens: tokens('completion_tokens', 'output_tokens'),
          toolCalls: countToolCalls(chat),
          actions: countToolCalls(steps),
        },
        output: lastAnswer(chat),
        // When a run crashes, `submission` holds the exception's text.
        patch: /^(diff --git|--- |\+\+\+ )/m.test(textOf(info.submission) ?? '')
          ? textOf(info.submission)
          : null,
        steps,
      },
    ],
  }
}

/** Commands become calls, and the user messages that carry their output become results. */
function readable(chat: StepDraft[], messages: Record<string, unknown>[]): StepDraft[] {
  const steps: StepDraft[] = []
  for (const [index, step] of chat.entries()) {
    const isResult = step.role === 'tool' || (step.role === 'user' && steps.at(-1)?.toolCalls)
    if (step.role === 'assistant') steps.push(withCommand(step, recordOf(messages[index]?.extra)))
    else steps.push(isResult ? asResult(step, recordOf(messages[index]?.extra)) : step)
  }
  return steps
}

function withCommand(step: StepDraft, extra: Record<string, unknown>): StepDraft {
  const reply = dig(listOf(dig(extra, 'response', 'choices'))[0], 'message')
  const reasoning =
    step.reasoning ?? textOf(dig(reply, 'reasoning')) ?? textOf(dig(reply, 'reasoning_content')) ?? undefined
  if (step.toolCalls) return { ...step, reasoning }
  const blocks = [...step.text.matchAll(COMMAND_BLOCK)]
  const only = blocks.length === 1 ? blocks[0] : undefined
  const listed = listOf(extra.actions).flatMap((action) => textOf(dig(action, 'command')) ?? [])
  const commands = listed.length > 0 ? listed : only ? [only[1] ?? ''] : []
  if (commands.length === 0) return { ...step, reasoning }
  return {
    ...step,
    reasoning,
    text: only ? step.text.replace(only[0], '').trim() : step.text,
    toolCalls: commands.map((input) => ({ id: null, name: 'bash', input })),
  }
}

/** Version 2 keeps the output and exit code beside the JSON that the model saw. Version 1 has only its tags. */
function asResult(step: StepDraft, { returncode, raw_output: output }: Record<string, unknown>): StepDraft {
  const [header = '', tagged] = OBSERVATION.exec(step.text) ?? []
  const code = tagged ?? (asText(returncode) || '0')
  return {
    ...step,
    role: 'tool',
    tool: step.tool ?? 'bash',
    text:
      !header && typeof output === 'string'
        ? output
        : step.text.slice(header.length).replace(/^<output>\n?(.*)<\/output>\s*$/s, '$1'),
    failure: code === '0' ? step.failure : `Exit code ${code}`,
  }
}

function issueIn(statement: string | undefined): string | undefined {
  const described = statement?.split('<pr_description>')[1]?.split('</pr_description>')[0]
  return described?.replace(/^\s*Consider the following PR description:/, '').trim() ?? statement
}
