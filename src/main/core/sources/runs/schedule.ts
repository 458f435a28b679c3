import { underOneTimeLimit } from '#core/benchmark/scoring/time-limit.ts'
import type { Db, WriteDb } from '#core/storage/database/database.ts'
import type { Model } from '../providers/models.ts'
import type { Route } from '../providers/wire/adapter.ts'
import { createAlarm } from './alarm.ts'
import type { Callers } from './callers.ts'
import type { Permissions } from './permissions.ts'
import type { Question } from './request.ts'
import type { Spending } from './spending.ts'
import type { Turns } from './turns.ts'
import { type Answered, type ModelQueue, type Performed, UNKNOWN_USAGE, type Work, wasCut } from './work.ts'

// A run works in rounds. One transaction stores what has finished and records the exposures of what starts next, and
// only then are those calls made. A slot is freed once its result is committed, and work that asks again commits its
// last reply first, so a kill repeats at most as many calls as the concurrency.

export interface Schedule {
  db: Db
  run: number
  queues: ModelQueue[]
  concurrency: number
  callers: Callers
  permissions: Permissions
  spending: Spending
  turns: Turns
  /** Ends whatever is in flight, for a cancel or a pause that can't wait. */
  drop(): void
  /** Fires when the job is cancelled, which pauses the run at once. */
  signal: AbortSignal
  /** `retrying` names a model whose call is being retried, and why. */
  onRound(finished: number, waiting: number, retrying: string | undefined): void
}

export interface RunEnding {
  state: 'finished' | 'paused' | 'cancelled'
  /** Why it paused, and what kept it from an answer or a verdict. */
  reasons: string[]
}

/** A piece of work that is under way. */
interface Attempt {
  queue: ModelQueue
  work: Work
  /** What is held against the cap for its call. */
  reservedUsd: number
  /** Its latest call, until that is committed. */
  latest?: { question: Question; answered: Answered; isRefused: boolean }
  /** Set at its first fault, so that a call that goes well pays nothing for it. */
  retrying?: { cause: string; stop: AbortController }
  result?: Performed | { kind: 'crashed'; error: unknown }
}

// Results that arrive this close together share one commit.
const GATHER_MS = 8
// How soon a quiet run notices a pause, a cancel or a retry to show.
const IDLE_ROUND_MS = 200

export async function runSchedule(schedule: Schedule): Promise<RunEnding> {
  const { db, run, queues, callers, signal } = schedule
  const attempts = new Set<Attempt>()
  const reasons = new Set<string>()
  const withdrawn = new Set<string>()
  const setbacks = new Map<string, number>()
  const alarm = createAlarm()
  let finished = 0
  let undone = 0
  let wish = null as string | null
  let isCapped = false

  /** Retries can go on for an hour, which neither a pause nor a withdrawn permission should wait for. */
  function mustStop({ queue: { model, halted = false }, work, retrying }: Attempt): boolean {
    const refusal = schedule.permissions.refusal(model, work)
    if (refusal) withdrawn.add(refusal)
    // An agent can't be taken up again part of the way, so a pause lets it finish unless it is waiting to retry.
    const finishes = wish === 'pause' && model.agent !== undefined && !retrying
    return (
      (wish !== null && !finishes) || refusal !== null || halted || callers.paused.has(model.provider.name)
    )
  }

  function beforeWait(attempt: Attempt, cause: string): AbortSignal {
    const stop = attempt.retrying?.stop ?? new AbortController()
    attempt.retrying = { cause: `${attempt.queue.model.name}: ${cause}`, stop }
    if (mustStop(attempt)) stop.abort()
    return stop.signal
  }

  function round(tx: WriteDb): Attempt[] {
    for (const attempt of attempts) {
      if (!attempt.result) continue
      if (storeResult(tx, schedule, attempt)) finished += 1
      else undone += 1
      const setback = attempt.result.kind === 'done' && attempt.result.setback
      if (setback) setbacks.set(setback, (setbacks.get(setback) ?? 0) + 1)
      attempts.delete(attempt)
    }
    for (const retry of callers.takeRetries())
      tx.run('INSERT INTO run_retries (run_ref, retry) VALUES (?, ?)', run, JSON.stringify(retry))
    const halt = schedule.permissions.refresh(tx)
    if (halt) reasons.add(halt)
    wish = tx.value<string | null>('SELECT wish FROM run_states WHERE run_ref = ?', run) ?? wish
    if (halt || signal.aborted) wish = wish === 'cancel' ? wish : 'drop'
    for (const attempt of attempts) if (attempt.retrying && mustStop(attempt)) attempt.retrying.stop.abort()
    const starting = wish || isCapped ? [] : pickNext(tx, schedule, attempts.size, reasons)
    for (const attempt of starting) attempts.add(attempt)
    schedule.spending.save(tx)
    tx.run(
      'UPDATE run_states SET in_flight = ? WHERE run_ref = ?',
      JSON.stringify([...attempts].flatMap(({ work }) => work.cell ?? [])),
      run,
    )
    return starting
  }

  /** A conversation only grows, so its next call is expected to cost at least what its last did. */
  function mayAskAgain(attempt: Attempt): boolean {
    const { spending } = schedule
    const charged = db.write((tx) => {
      const cost = chargeCall(tx, schedule, attempt, true)
      spending.save(tx)
      return cost
    })
    if (mustStop(attempt)) return false
    const guessUsd = Math.max(attempt.work.guessUsd, charged)
    if (spending.reserve(guessUsd)) {
      attempt.reservedUsd = guessUsd
      return true
    }
    isCapped = true
    withdrawn.add(spending.capReason())
    return false
  }

  async function ask(attempt: Attempt, question: Question, route?: Route): Promise<Answered | null> {
    if (attempt.latest ? !mayAskAgain(attempt) : mustStop(attempt)) return null
    // The messages go on growing while the answer waits to be kept.
    const asked = { ...question, messages: [...question.messages] }
    const answered = await callers.ask(
      attempt.queue.model,
      attempt.work,
      asked,
      (cause) => beforeWait(attempt, cause),
      route,
    )
    attempt.retrying = undefined
    if (!answered) return null
    const objection = answered.outcome.kind === 'reply' && attempt.work.objection?.(answered.outcome.reply)
    attempt.latest = { question: asked, answered, isRefused: Boolean(objection) }
    if (!objection) return answered
    if (!attempt.queue.halted) withdrawn.add(objection)
    attempt.queue.halted = true
    return null
  }

  async function perform(attempt: Attempt): Promise<void> {
    const earlier = schedule.turns.earlier(attempt.work.key)
    attempt.result = await attempt.work
      .perform(async (question, route) => earlier.shift() ?? ask(attempt, question, route))
      .catch((error: unknown) => ({ kind: 'crashed', error }))
    alarm.ringIn(attempts.values().every((each) => each.result) ? 0 : GATHER_MS)
  }

  const waiting = (): number => queues.reduce((sum, queue) => sum + queue.waiting.count(), 0)
  signal.addEventListener('abort', () => alarm.ringIn(0))
  for (;;) {
    underOneTimeLimit([...attempts].flatMap(({ result }) => (result?.kind === 'done' && result.score) || []))
    for (const attempt of db.write(round)) void perform(attempt)
    if (attempts.size === 0) break
    if (wish === 'cancel' || wish === 'drop') schedule.drop()
    schedule.onRound(
      finished,
      waiting() + attempts.size + undone,
      attempts.values().find((each) => each.retrying)?.retrying?.cause,
    )
    await alarm.wait(IDLE_ROUND_MS)
  }
  const tally = [...setbacks].map(([setback, count]) => `${setback}: ${count}.`)
  if (waiting() + undone === 0) return { state: 'finished', reasons: tally }
  return wish === 'cancel'
    ? { state: 'cancelled', reasons: [] }
    : {
        state: 'paused',
        reasons: [...callers.paused.values(), ...new Set([...reasons, ...withdrawn]), ...tally],
      }
}

/** Stores an attempt's result, and says whether its work is now done. */
function storeResult(tx: WriteDb, schedule: Schedule, attempt: Attempt): boolean {
  const { queue, work, result } = attempt
  if (result?.kind === 'crashed') throw result.error
  queue.active -= 1
  chargeCall(tx, schedule, attempt, result?.kind !== 'done')
  if (result?.kind !== 'done') return false
  result.store(tx)
  schedule.turns.forget(tx, work.key)
  return true
}

/** Charges an attempt's latest call, and keeps its reply if the work goes on. Returns the charge. */
function chargeCall(tx: WriteDb, { spending, turns }: Schedule, attempt: Attempt, goesOn: boolean): number {
  const { queue, work, latest, reservedUsd } = attempt
  const outcome = latest?.answered.outcome
  const reply = outcome?.kind === 'reply' ? outcome.reply : undefined
  if (goesOn && latest && reply && !latest.isRefused && !queue.model.agent)
    turns.keep(tx, work.key, latest.question, latest.answered)
  Object.assign(attempt, { latest: undefined, reservedUsd: 0 })
  return spending.settle(
    queue.model,
    reservedUsd,
    latest && wasCut(latest.answered.call) ? UNKNOWN_USAGE : reply,
  )
}

/** Fills the free slots, always from the least busy queue, so that a slow or throttled model can't starve the rest. */
function pickNext(
  tx: WriteDb,
  { queues, concurrency, callers, permissions, spending }: Schedule,
  inFlight: number,
  reasons: Set<string>,
): Attempt[] {
  const starting: Attempt[] = []
  const held = new Set<ModelQueue>()
  const busy = ({ model }: ModelQueue): number =>
    queues.reduce((sum, queue) => sum + (isSameModel(queue.model, model) ? queue.active : 0), 0)
  const isReady = (queue: ModelQueue): boolean =>
    queue.waiting.count() > 0 &&
    !held.has(queue) &&
    !queue.halted &&
    !callers.paused.has(queue.model.provider.name) &&
    busy(queue) < (queue.model.settings.concurrency ?? concurrency)
  reasons.clear()
  while (inFlight + starting.length < concurrency) {
    const [queue] = queues
      .filter(isReady)
      .sort((a, b) => a.active - b.active || b.waiting.count() - a.waiting.count())
    if (!queue) break
    const work = queue.waiting.peek()
    const refusal =
      permissions.refusal(queue.model, work) ??
      (spending.reserve(work.guessUsd) ? null : spending.capReason())
    if (refusal) {
      reasons.add(refusal)
      held.add(queue)
      continue
    }
    permissions.expose(tx, queue.model, work)
    queue.waiting.take()
    queue.active += 1
    starting.push({ queue, work, reservedUsd: work.guessUsd })
  }
  return starting
}

function isSameModel(a: Model, b: Model): boolean {
  return a.id === b.id && a.provider.name === b.provider.name
}
