import type { ReadDb } from '#core/storage/database/database.ts'
import type { Estimate } from '#shared/api/runs.ts'
import type { TaskPacket } from '#shared/model/task.ts'
import { counted } from '#shared/text/display.ts'
import { suitsAgents } from '../agents/entries.ts'
import { costOf, type Model } from '../providers/models.ts'
import { obstaclesTo } from './obstacles.ts'
import { unpinnedWarning } from './pins.ts'
import { cellAt, type Drafted, modelOf, type Plan } from './plan.ts'

// Rules of thumb, not measurements: a tokeniser for each provider would still not know the answer's length.
const CHARACTERS_PER_TOKEN = 4
const UNBUDGETED_ANSWER_TOKENS = 1000
const IMAGE = /\.(png|jpe?g|gif|webp)$/i
const IMAGE_TOKENS = 1500
// A coding attempt is a conversation, in which each call carries all that came before.
const CODING = { calls: 15, tokensAddedByCall: 1500, replyTokens: 400 }
// An agent's own instructions and tools, which go with every call.
const AGENT_TOKENS = 15_000
const JUDGE = { instructionTokens: 250, verdictTokens: 300 }

/** Of one call: for a coding task, the average one. */
function guessAnswerCost({ settings, agent }: Model, packet: TaskPacket): number | null {
  return costOf(settings, {
    inputTokens:
      (agent ? AGENT_TOKENS : 0) +
      promptTokens(packet) +
      ((callsOf(packet) - 1) / 2) * CODING.tokensAddedByCall,
    outputTokens: answerTokens(packet),
    cachedTokens: null,
    costUsd: null,
  })
}

function guessJudgingCost({ settings }: Model, packet: TaskPacket): number | null {
  const inputTokens = JUDGE.instructionTokens + promptTokens(packet) + answerTokens(packet)
  return costOf(settings, {
    inputTokens,
    outputTokens: JUDGE.verdictTokens,
    cachedTokens: null,
    costUsd: null,
  })
}

function callsOf({ coding }: TaskPacket): number {
  if (!coding) return 1
  return Math.min(coding.budgets.steps, coding.kind === 'phased' ? coding.attempts.total : CODING.calls)
}

function promptTokens({ prompt = '', files = [], coding }: TaskPacket): number {
  const ofFiles = files
    .filter((file) => file.input && !coding)
    .map(({ path, bytes }) => (IMAGE.test(path) ? IMAGE_TOKENS : bytes / CHARACTERS_PER_TOKEN))
  return ofFiles.reduce((sum, tokens) => sum + tokens, prompt.length / CHARACTERS_PER_TOKEN)
}

/** About the most tokens that a task's prompt and text files can make. */
export function promptBytes({ prompt = '', files = [], coding }: TaskPacket): number {
  const texts = files.filter(({ input, path }) => input && !coding && !IMAGE.test(path))
  return texts.reduce((sum, { bytes }) => sum + bytes, Buffer.byteLength(prompt))
}

function answerTokens({ pins, coding }: TaskPacket): number {
  if (coding && coding.kind !== 'phased') return CODING.replyTokens
  return pins?.tokenBudget ?? UNBUDGETED_ANSWER_TOKENS
}

export function estimateRun(
  db: ReadDb,
  { plan, tasks, judgings, passedOver }: Drafted,
  capUsd: number | null,
): Estimate {
  const trialsOf = trialCounts(plan)
  const stored = Map.groupBy(judgings, (each) => each.taskRef)
  const judgeCalls = ({ taskRef, packet }: Drafted['tasks'][number]): number =>
    stored.get(taskRef)?.length ??
    (packet.checks?.filter((check) => check.type === 'judge').length ?? 0) * trialsOf(taskRef, plan.models)
  const line = (name: string, isJudge: boolean): Estimate['models'][number] => {
    const model = modelOf(db, plan, name)
    const calls = tasks.map((task) =>
      isJudge ? judgeCalls(task) : trialsOf(task.taskRef, [name]) * callsOf(task.packet),
    )
    const costs = tasks.map(({ packet }, index) =>
      times(isJudge ? guessJudgingCost(model, packet) : guessAnswerCost(model, packet), calls[index] ?? 0),
    )
    return { model: name, isJudge, calls: total(calls) ?? 0, costUsd: total(costs) }
  }
  const models = [
    ...plan.models.map((name) => line(name, false)),
    ...(plan.judge ? [line(plan.judge, true)] : []),
  ]
  const unjudged = plan.judge ? 0 : tasks.filter((task) => judgeCalls(task) > 0).length
  const unchecked = tasks.filter(({ packet }) => !packet.checks).length
  const coded = plan.models.length > 0 ? tasks.filter(({ packet }) => packet.coding).length : 0
  const unsuited = plan.agents ? tasks.filter(({ packet }) => !suitsAgents(packet)).length : 0
  const warnings = [
    unpinnedWarning(
      plan.models.map((name) => modelOf(db, plan, name)),
      tasks.map(({ packet }) => packet),
    ),
    unsuited > 0 && `Agents work only on repository tasks, so they leave out ${counted(unsuited, 'task')}.`,
    coded > 0 &&
      `The calls of ${counted(coded, 'coding task')} are a guess: only a task's budgets bound them.`,
    unjudged > 0 &&
      `No judge is named, so the traces of ${counted(unjudged, 'task')} with a judge check will be pending.`,
    unchecked > 0 && `The traces of ${counted(unchecked, 'task')} without checks will be unscored.`,
    passedOver > 0 && `Left out, as retired or without a prompt: ${counted(passedOver, 'task')}.`,
  ]
  return {
    calls: total(models.map((each) => each.calls)) ?? 0,
    costUsd: total(models.map((each) => each.costUsd)),
    models,
    obstacles: obstaclesTo(db, plan, capUsd),
    warnings: warnings.filter((each) => each !== false),
  }
}

/** How many traces the plan makes of a task with some of its models. */
function trialCounts(plan: Plan): (taskRef: number, models: string[]) => number {
  if (!plan.only) return (_, models) => models.length * (plan.seeds?.length ?? 1)
  const cells = Map.groupBy(
    plan.only.map((cell) => cellAt(plan, cell)),
    ({ task }) => task.taskRef,
  )
  return (taskRef, models) =>
    (cells.get(taskRef) ?? []).filter(({ model }) => models.includes(plan.models[model] ?? '')).length
}

function times(cost: number | null, calls: number): number | null {
  return calls === 0 ? 0 : cost === null ? null : cost * calls
}

export function total(values: (number | null)[]): number | null {
  return values.reduce((sum, value) => (sum === null || value === null ? null : sum + value), 0)
}
