import type { StepDraft } from '#core/benchmark/traces/part.ts'
import type { JsonObject } from '#core/lib/documents/json-document.ts'
import { amountOf, countOf, dig, listOf, recordOf, textOf } from '#core/lib/documents/loose.ts'
import { parseJson } from '#core/lib/documents/parse-json.ts'
import { chatStep, countToolCalls, lastAnswer } from '../chat.ts'
import { fileName, modelFromPlace, runPlaceOf } from '../identity/run-folder.ts'
import type { ImportContext, Importer, IncomingTrace } from '../importer.ts'
import { paidOf } from '../importer.ts'
import { statusOfExit } from './exit-status.ts'

// Older runs name the model only in a folder such as gpt4__swe-bench__default__t-0.00__p-0.95.
const NAMED_RUN = /__t-\d[\d.]*__p-\d/

export const sweAgent: Importer = {
  format: 'swe-agent',
  async open(file, context) {
    if (file.kind !== 'object' || !file.has('history')) return null
    const isDemonstration =
      file.keys.length === 1 && dig(listOf(await file.get('history'))[0], 'role') !== undefined
    const isTrajectory = file.has('trajectory') || /\.traj$/i.test(context.path) || isDemonstration
    return isTrajectory ? [{ where: 'whole file', read: () => incoming(file, context) }] : null
  },
}

async function incoming(file: JsonObject, { path }: ImportContext): Promise<IncomingTrace> {
  const info = recordOf(await file.get('info'))
  const stored = await file.get('replay_config')
  const config = typeof stored === 'string' ? parseJson(stored) : stored
  const history = listOf(await file.get('history')).map(recordOf)
  const steps = stepsOf(history)
  const id = fileName(path).replace(/(\.traj)?(\.json)?$/i, '')
  const run = runPlaceOf(path, id)
  const model = textOf(dig(config, 'agent', 'model', 'name'))
  const stats = recordOf(info.model_stats)
  const statement = steps.find((step, index) => step.role === 'user' && !history[index]?.is_demo)?.text
  return {
    task: { id, prompt: textOf(dig(config, 'problem_statement', 'text')) ?? issueIn(statement) },
    identity: { kind: 'run', record: [history, info, config] },
    parts: [
      {
        slot: 'attempt',
        facts: {
          ...statusOfExit(textOf(info.exit_status)),
          ...(model ? { model, modelNamedBy: 'file' } : NAMED_RUN.test(run.model) ? modelFromPlace(run) : {}),
          source: ['SWE-agent', textOf(info.swe_agent_version)].filter(Boolean).join(' '),
          costUsd: countOf(stats.tokens_sent) ? paidOf(stats.instance_cost) : amountOf(stats.instance_cost),
          inputTokens: countOf(stats.tokens_sent),
          outputTokens: countOf(stats.tokens_received),
          toolCalls: countToolCalls(steps),
          actions: history.filter((message) => textOf(message.action) && !message.is_demo).length,
        },
        output: lastAnswer(steps),
        patch: textOf(info.submission),
        steps: withCommands(steps, history),
      },
    ],
  }
}

function stepsOf(history: Record<string, unknown>[]): StepDraft[] {
  return history.map((message, index) => {
    const step = chatStep(message, index)
    const answersCommand = step.role === 'user' && textOf(history[index - 1]?.action)
    return answersCommand ? { ...step, role: 'tool', tool: 'shell' } : step
  })
}

/** Without function calling, the command is part of the reply's text. It reads better as a call. */
function withCommands(steps: StepDraft[], history: Record<string, unknown>[]): StepDraft[] {
  return steps.map((step, index) => {
    const { action, thought } = history[index] ?? {}
    if (step.toolCalls || typeof action !== 'string' || !action) return step
    return {
      ...step,
      text: textOf(thought) ?? step.text,
      toolCalls: [{ id: null, name: 'shell', input: action.trim() }],
    }
  })
}

function issueIn(statement: string | undefined): string | undefined {
  const start = statement?.indexOf('ISSUE:\n') ?? -1
  const end = statement?.lastIndexOf('\nINSTRUCTIONS:') ?? -1
  return start >= 0 && end > start ? statement?.slice(start + 'ISSUE:\n'.length, end).trim() : statement
}
