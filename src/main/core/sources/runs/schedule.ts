import { underOneTimeLimit } from '#core/benchmark/scoring/time-limit.ts'
import type { Db, WriteDb } from '#core/storage/database/database.ts'
import { USUAL_MAX_OUTPUT } from '#shared/model/model-settings.ts'
import { counted, showCount } from '#shared/text/display.ts'
import type { Model } from '../providers/models.ts'
import { worstCostOf } from '../providers/models.ts'
import type { Route } from '../providers/wire/adapter.ts'
import { createAlarm } from './alarm.ts'
import type { Callers } from './callers.ts'
import { capOf } from './fit-request.ts'
import type { Permissions } from './permissions.ts'
import type { Question } from './request.ts'
import type { Reservation, Spending } from './spending.ts'
import type { Turns } from './turns.ts'
import type { Answered, ModelQueue, Performed, Work } from './work.ts'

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
  /** Room under the cap for its first call, so that no work starts which can't be paid for. */
  held: Reservation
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
  const failures = { plain: 0, 'of form': 0 }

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
      const failure = attempt.result.kind === 'done' && attempt.result.failure?.()
      if (failure) failures[failure] += 1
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

  /** Before each attempt at a call, retries too. An answer is never shortened to fit, since that would change its score. */
  async function admit(attempt: Attempt, worstUsd: number): Promise<Reservation | null> {
    const { spending } = schedule
    const { model } = attempt.queue
    attempt.held.settle(null)
    const reservation = spending.reserve(model, worstUsd) ?? (await spending.awaitRoom(model, worstUsd))
    if (!reservation) {
      isCapped = true
      withdrawn.add(spending.capReason())
    }
    if (!reservation || !spending.isCapped) return reservation
    // The run may have been told to stop during the wait.
    if (mustStop(attempt)) reservation.settle(null)
    db.write(spending.save)
    return mustStop(attempt) ? null : reservation
  }

  async function ask(attempt: Attempt, question: Question, route?: Route): Promise<Answered | null> {
    if (attempt.latest) {
      db.write((tx) => {
        keepLatest(tx, schedule, attempt)
        schedule.spending.save(tx)
      })
    }
    if (mustStop(attempt)) return null
    // The messages go on growing while the answer waits to be kept.
    const asked = { ...question, messages: [...question.messages] }
    const gates = {
      stopWaiting: (cause: string) => beforeWait(attempt, cause),
      admit: (usd: number) => admit(attempt, usd),
    }
    const answered = await callers.ask(attempt.queue.model, attempt.work, asked, gates, route)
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
    attempt.held.settle(null)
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
  const tally = [
    ...[...setbacks].map(([setback, count]) => `${setback}: ${count}.`),
    ...nearMisses(failures.plain, failures['of form']),
  ]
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
  if (result?.kind !== 'done') {
    keepLatest(tx, schedule, attempt)
    return false
  }
  result.store(tx)
  schedule.turns.forget(tx, work.key)
  return true
}

/** Keeps the latest reply of work that goes on, so that a resume doesn't pay for it again. */
function keepLatest(tx: WriteDb, { turns }: Schedule, attempt: Attempt): void {
  const { queue, work, latest } = attempt
  if (latest?.answered.outcome.kind === 'reply' && !latest.isRefused && !queue.model.agent)
    turns.keep(tx, work.key, latest.question, latest.answered)
  attempt.latest = undefined
}

function nearMisses(plain: number, ofForm: number): string[] {
  if (ofForm < 2 || ofForm * 3 < plain) return []
  return [
    `${showCount(ofForm)} of ${counted(plain + ofForm, 'failed answer')} seem to be near misses of form: they hold what a check expects, with other words, case or markup around it. Read some, and if they are right, use a looser check such as choice, number or contains.`,
  ]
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
    const { model } = queue
    const refusal = permissions.refusal(model, work)
    const maxTokens = capOf(work.firstCall, model.settings.maxOutput) ?? USUAL_MAX_OUTPUT
    const room = refusal
      ? null
      : spending.reserve(model, worstCostOf(model.settings, work.firstCall.inputTokens, maxTokens))
    if (!room) {
      reasons.add(refusal ?? spending.capReason())
      held.add(queue)
      continue
    }
    permissions.expose(tx, queue.model, work)
    queue.waiting.take()
    queue.active += 1
    starting.push({ queue, work, held: room })
  }
  return starting
}

function isSameModel(a: Model, b: Model): boolean {
  return a.id === b.id && a.provider.name === b.provider.name
}
