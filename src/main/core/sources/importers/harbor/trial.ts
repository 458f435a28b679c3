import { reclassified } from '#core/benchmark/traces/ending.ts'
import type { PartDraft } from '#core/benchmark/traces/part.ts'
import { guessText } from '#core/lib/documents/encoding.ts'
import { asList, type JsonObject } from '#core/lib/documents/json-document.ts'
import {
  dig,
  isoTimeOf,
  listOf,
  millisecondsBetween,
  recordOf,
  sumKnown,
  textOf,
} from '#core/lib/documents/loose.ts'
import { amountOf, countOf, fractionOf } from '#core/lib/documents/quoted.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import type { Json } from '#shared/model/json.ts'
import type { TraceFacts } from '#shared/model/trace.ts'
import { showCount } from '#shared/text/display.ts'
import { Companion } from '../companions.ts'
import type { ImportPath } from '../file-set.ts'
import { HANDED_IN, returnedTask } from '../holdfast/returned.ts'
import {
  entriesOf,
  type ImportContext,
  type Importer,
  type IncomingTrace,
  importedLedger,
  namedInFile,
  percent,
} from '../importer.ts'
import { rankedName } from './ranked-name.ts'
import { stagesOf, trajectoryOf } from './stages.ts'

type Fields = Record<string, unknown>

const RESULT = 'result.json'
const OF_A_JOB = /^(config|lock)\.json$|\.log$/

export const harbor: Importer = {
  format: 'harbor-result',
  // A trial's folder also holds its settings, logs, and the agent's own record of the same run.
  async claims(place) {
    for (const above of ['', '../', '../../', '../../../', '../../../../']) {
      const result = place.near(above + RESULT)
      if (!result.exists || result.path === place.path) continue
      const keys = await place.once(result.path, () =>
        result.json().then(
          (each) => Object.keys(recordOf(each)),
          (): string[] => [],
        ),
      )
      if (
        keys.includes('trial_name') ||
        (above === '' && keys.includes('n_total_trials') && OF_A_JOB.test(place.name))
      )
        return true
    }
    return false
  },
  async open(file, context) {
    if (file.kind !== 'object') return null
    if (file.has('n_total_trials') && file.has('stats')) {
      // A job's result may list its trials' too, which is all there is without their folders.
      const hasFolders = context.place.below(RESULT).length > 0
      if (hasFolders || listOf(await file.get('trial_results')).length === 0)
        return passOverJob(file, context.place)
      return entriesOf({ items: () => file.items('trial_results') }, (result) =>
        incoming(recordOf(result), context),
      )
    }
    if (!file.has('trial_name') || !file.has('task_name')) return null
    return entriesOf(await asList(file), (result) => incoming(recordOf(result), context))
  },
}

async function passOverJob(job: JsonObject, place: ImportPath): Promise<never> {
  const found = place.below(RESULT).length
  if (found === 0)
    throw new Companion("It holds a Harbor job's totals, and no trials. Import the job's folder.")
  const stated = countOf(await job.get('n_total_trials')) ?? found
  throw Companion.explained(
    stated === found
      ? []
      : [`The job counts ${showCount(stated)} trials, but ${showCount(found)} of them left a result.`],
  )
}

async function incoming(result: Fields, context: ImportContext): Promise<IncomingTrace> {
  const { place, warn } = context
  const id = textOf(result.task_name)
  if (id === null) throw new BadInput('The trial has no task_name.')
  const stages = stagesOf(result)
  const trajectory = await trajectoryOf(stages, context)
  const agent = recordOf(result.agent_info)
  const total = (read: (stage: Fields) => number | null): number | null => sumKnown(stages.map(read))
  const ending = endingOf(recordOf([result, ...stages].map((each) => each.exception_info).find(Boolean)))
  if (reclassified({ facts: ending }).status === 'error' && dig(result.verifier_result, 'rewards'))
    warn(
      "Some trials raised an exception and still got a reward. Harbor's mean counts it; here they are errors, and unscored.",
    )
  const model =
    textOf(dig(agent.model_info, 'name')) ??
    textOf(dig(result.config, 'agent', 'model_name')) ??
    trajectory?.model ??
    null
  const facts = {
    ...namedInFile(rankedName(model, textOf(agent.name), context)),
    ...ending,
    provider: textOf(dig(agent.model_info, 'provider')),
    source: ['Harbor,', textOf(agent.name), textOf(agent.version)].filter(Boolean).join(' '),
    createdAt: isoTimeOf(result.started_at),
    latencyMs: total(({ agent_execution: time }) =>
      millisecondsBetween(dig(time, 'started_at'), dig(time, 'finished_at')),
    ),
    inputTokens: total((stage) => countOf(dig(stage.agent_result, 'n_input_tokens'))),
    outputTokens: total((stage) => countOf(dig(stage.agent_result, 'n_output_tokens'))),
    costUsd: total((stage) => amountOf(dig(stage.agent_result, 'cost_usd'))),
  }
  const handedIn = async (name: string): Promise<string | undefined> => {
    const file = place.near(`verifier/${name}`)
    return file.exists ? guessText(await file.read()) : undefined
  }
  // Holdfast's own tasks are scored in the vault. Their reward only says that something was handed in.
  const own = returnedTask(id, context)
  if (own && result.verifier_result && !place.near(`verifier/${HANDED_IN.receipt}`).exists)
    throw new BadInput(
      "It ran one of Holdfast's tasks. Import the trial's whole folder, which holds what was handed in.",
    )
  // The slot "prediction" yields to "attempt", so the trajectory states only what the result doesn't.
  const unstated = Object.entries(trajectory?.facts ?? {}).filter(
    ([name]) => (recordOf(facts)[name] ?? null) === null,
  )
  const patch = await handedIn(HANDED_IN.patch)
  const attempt: PartDraft = {
    slot: 'attempt',
    facts: Object.fromEntries(unstated),
    // An agent that handed in nothing has given an empty answer, which is scored like any other.
    output:
      (await handedIn(HANDED_IN.answer)) ??
      trajectory?.output ??
      (own && result.verifier_result && patch === undefined ? '' : undefined),
    patch,
    // A grading that is marked out of date tells "the agent changed nothing" from "the patch was lost".
    grading:
      patch?.trim() === ''
        ? { against: '', results: [], log: '', dropped: [], obstacle: 'It is not graded yet.' }
        : undefined,
    steps: trajectory?.steps,
  }
  return {
    task: own ?? { id },
    identity: { kind: 'keyed', key: [textOf(result.id), textOf(result.trial_name)] },
    parts: [
      { slot: 'prediction', facts },
      ...(trajectory || own ? [attempt] : []),
      ...(own ? [] : verdictOf(result, context)),
    ],
  }
}

/** An error that is the agent's own doing, such as a crash or a refusal, is told by its name when the trace is read. */
function endingOf({ exception_type: given, exception_message: message }: Fields): Partial<TraceFacts> {
  const type = textOf(given)
  if (type === null) return { status: 'completed' }
  const status =
    type === 'AgentTimeoutError' ? 'timeout' : /(Length|Token|Window)Exceeded/.test(type) ? 'failed' : 'error'
  return { status, statusDetail: [type, textOf(message)].filter(Boolean).join(': ') }
}

function verdictOf(result: Fields, { options, warn }: ImportContext): PartDraft[] {
  const rewards = recordOf(dig(result.verifier_result, 'rewards'))
  const names = Object.keys(rewards)
  const name = options.scorer ?? (names.includes('reward') ? 'reward' : names[0])
  if (name === undefined || names.length === 0) return []
  const fraction = fractionOf(rewards[name])
  if (names.length > 1)
    warn({
      message: `It has several rewards. "${name}" decides the score; the others are kept as metadata.`,
      remedy: { code: 'choose-scorer' },
    })
  if (fraction === null) warn(`"${name}" is not a number from 0 to 1, so the trace is unscored.`)
  const others = names
    .filter((each) => each !== name || fraction === null)
    .map((each) => [`reward: ${each}`, rewards[each] as Json])
  const ledger =
    fraction === null ? null : importedLedger(name, percent(fraction), `Harbor's verifier gave ${fraction}.`)
  return [{ slot: 'verdict', facts: {}, ledger, metadata: Object.fromEntries(others) }]
}
