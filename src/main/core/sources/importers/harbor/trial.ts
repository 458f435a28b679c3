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
import { amountOf, countOf } from '#core/lib/documents/quoted.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import type { Json } from '#shared/model/json.ts'
import type { TraceFacts } from '#shared/model/trace.ts'
import { showCount } from '#shared/text/display.ts'
import { Companion } from '../companions.ts'
import { newHeadline } from '../headline.ts'
import { gradingOfHandedIn, HANDED_IN, isExportedName, returnedTask } from '../holdfast/returned.ts'
import {
  entriesOf,
  type ImportContext,
  type Importer,
  type IncomingTrace,
  importedLedger,
  namedInFile,
  OFF_SCALE,
  rewardOf,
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
        return passOverJob(file, context)
      return entriesOf({ items: () => file.items('trial_results') }, (result) =>
        incoming(recordOf(result), context),
      )
    }
    if (!file.has('trial_name') || !file.has('task_name')) return null
    return entriesOf(await asList(file), (result) => incoming(recordOf(result), context))
  },
}

async function passOverJob(job: JsonObject, context: ImportContext): Promise<never> {
  const found = context.place.below(RESULT)
  if (found.length === 0)
    throw new Companion("It holds a Harbor job's totals, and no trials. Import the job's folder.")
  const stated = countOf(await job.get('n_total_trials')) ?? found.length
  // One that can't be read is rejected when its turn comes.
  const trials = await Array.fromAsync(found, (file) => file.json().then(recordOf, (): Fields => ({})))
  throw Companion.explained([
    ...(stated === found.length
      ? []
      : [
          `The job counts ${showCount(stated)} trials, but ${showCount(found.length)} of them left a result.`,
        ]),
    ...differences(recordOf(dig(await job.get('stats'), 'evals')), trials, context),
  ])
}

/** Harbor has a mean for each AGENT__MODEL__DATASET, in which a trial without a reward is 0. */
function differences(evals: Fields, trials: Fields[], context: ImportContext): string[] {
  const keyOf = ({ agent_info: agent, source }: Fields): string =>
    [dig(agent, 'name'), dig(agent, 'model_info', 'name'), source ?? 'adhoc'].filter(Boolean).join('__')
  const groups = Map.groupBy(
    trials.filter(({ task_name: id }) => textOf(id) && !isExportedName(String(id))),
    keyOf,
  )
  return [...groups].flatMap(([key, own]) => {
    const headline = newHeadline()
    const verdicts = own.map((trial) => verdictOf(trial, { ...context, warn() {} }))
    for (const [index, trial] of own.entries())
      headline.count({
        task: { id: String(trial.task_name) },
        parts: [{ slot: 'attempt', facts: endingOf(trial) }, ...(verdicts[index] ?? [])],
      })
    const metrics = Object.assign({}, ...listOf(dig(evals[key], 'metrics')).map(recordOf))
    const stated = rewardOf(
      metrics.mean ?? metrics[verdicts.flat()[0]?.ledger?.rows[0]?.check ?? ''],
      context.options,
    )
    return (stated !== null && headline.differenceFrom(stated, `Harbor's own mean for ${key}`)) || []
  })
}

async function incoming(result: Fields, context: ImportContext): Promise<IncomingTrace> {
  const { place, warn } = context
  const id = textOf(result.task_name)
  if (id === null) throw new BadInput('The trial has no task_name.')
  const stages = stagesOf(result)
  const trajectory = await trajectoryOf(stages, context)
  const agent = recordOf(result.agent_info)
  const total = (read: (stage: Fields) => number | null): number | null => sumKnown(stages.map(read))
  const ending = endingOf(result)
  if (reclassified({ facts: ending }).status === 'error' && dig(result.verifier_result, 'rewards'))
    warn(
      "Some trials met a fault that was not the agent's, and still got a reward. Their results are missing here.",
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
    grading: gradingOfHandedIn(patch),
    steps: trajectory?.steps,
  }
  return {
    task: own ?? { id },
    identity: { kind: 'keyed', key: [textOf(result.id), textOf(result.trial_name)], record: null },
    parts: [
      { slot: 'prediction', facts },
      ...(trajectory || own ? [attempt] : []),
      ...(own ? [] : verdictOf(result, context)),
    ],
  }
}

/** An error that is the agent's own doing, such as a crash or a refusal, is told by its name when the trace is read. */
function endingOf(result: Fields): Partial<TraceFacts> {
  const { exception_type: given, exception_message: message } = recordOf(
    [result, ...stagesOf(result)].map((each) => each.exception_info).find(Boolean),
  )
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
  const score = rewardOf(rewards[name], options)
  if (names.length > 1)
    warn({
      message: `It has several rewards. "${name}" decides the score; the others are kept as metadata.`,
      remedy: { code: 'choose-scorer' },
    })
  if (score === null)
    warn({ message: `"${name}" is not a number from 0 to 1, so the trace is unscored.`, remedy: OFF_SCALE })
  const others = names
    .filter((each) => each !== name || score === null)
    .map((each) => [`reward: ${each}`, rewards[each] as Json])
  const ledger =
    score === null ? null : importedLedger(name, score, `Harbor's verifier gave ${Number(rewards[name])}.`)
  return [{ slot: 'verdict', facts: {}, ledger, metadata: Object.fromEntries(others) }]
}
