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
import { type Answered, type Lane, type Performed, UNKNOWN_USAGE, type Work, wasCut } from './work.ts'

// The run turns in rounds. One transaction stores what has finished and records the exposures of what starts
// next; only then are those calls made. A slot is free only once its result is committed, and work that asks
// again commits its last reply first, so a kill can repeat no more calls than the concurrency.

export interface Schedule {
  db: Db
  run: number
  lanes: Lane[]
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

interface Flight {
  lane: Lane
  work: Work
  /** What is held against the cap for its call. */
  reservedUsd: number
  /** Its latest call, until that is committed. */
  latest?: { question: Question; answered: Answered }
  /** Set at its first fault, so that a call that goes well pays nothing for it. */
  retrying?: { cause: string; stop: AbortController }
  result?: Performed | { kind: 'crashed'; error: unknown }
}

// Results that arrive this close together share one commit.
const GATHER_MS = 8
// How soon a quiet run notices a pause, a cancel or a retry to show.
const IDLE_ROUND_MS = 200

export async function runSchedule(schedule: Schedule): Promise<RunEnding> {
  const { db, run, lanes, callers, signal } = schedule
  const flights = new Set<Flight>()
  const reasons = new Set<string>()
  const withdrawn = new Set<string>()
  const setbacks = new Map<string, number>()
  const alarm = createAlarm()
  let [finished, undone] = [0, 0]
  let wish = null as string | null
  let isCapped = false

  /** Retries can go on for an hour, which neither a pause nor a withdrawn permission should wait for. */
  function mustStop({ lane: { model }, work, retrying }: Flight): boolean {
    const refusal = schedule.permissions.refusal(model, work)
    if (refusal) withdrawn.add(refusal)
    // An agent can't be taken up again part of the way, so a pause lets it finish unless it is waiting to retry.
    const finishes = wish === 'pause' && model.agent !== undefined && !retrying
    return (wish !== null && !finishes) || refusal !== null || callers.paused.has(model.provider.name)
  }

  function beforeWait(flight: Flight, cause: string): AbortSignal {
    const stop = flight.retrying?.stop ?? new AbortController()
    flight.retrying = { cause: `${flight.lane.model.name}: ${cause}`, stop }
    if (mustStop(flight)) stop.abort()
    return stop.signal
  }

  function round(tx: WriteDb): Flight[] {
    for (const flight of flights) {
      if (!flight.result) continue
      if (land(tx, schedule, flight)) finished += 1
      else undone += 1
      const setback = flight.result.kind === 'done' && flight.result.setback
      if (setback) setbacks.set(setback, (setbacks.get(setback) ?? 0) + 1)
      flights.delete(flight)
    }
    for (const retry of callers.takeRetries())
      tx.run('INSERT INTO run_retries (run_ref, retry) VALUES (?, ?)', run, JSON.stringify(retry))
    const halt = schedule.permissions.refresh(tx)
    if (halt) reasons.add(halt)
    wish = tx.value<string | null>('SELECT wish FROM run_states WHERE run_ref = ?', run) ?? wish
    if (halt || signal.aborted) wish = wish === 'cancel' ? wish : 'drop'
    for (const flight of flights) if (flight.retrying && mustStop(flight)) flight.retrying.stop.abort()
    const starting = wish || isCapped ? [] : pickNext(tx, schedule, flights.size, reasons)
    for (const flight of starting) flights.add(flight)
    schedule.spending.save(tx)
    tx.run(
      'UPDATE run_states SET in_flight = ? WHERE run_ref = ?',
      JSON.stringify([...flights].flatMap(({ work }) => work.cell ?? [])),
      run,
    )
    return starting
  }

  /** A conversation only grows, so its next call is expected to cost at least what its last did. */
  function mayAskAgain(flight: Flight): boolean {
    const { spending } = schedule
    const charged = db.write((tx) => {
      const cost = settle(tx, schedule, flight, true)
      spending.save(tx)
      return cost
    })
    if (mustStop(flight)) return false
    const guessUsd = Math.max(flight.work.guessUsd, charged)
    if (spending.reserve(guessUsd)) {
      flight.reservedUsd = guessUsd
      return true
    }
    isCapped = true
    withdrawn.add(spending.capReason())
    return false
  }

  async function ask(flight: Flight, question: Question, route?: Route): Promise<Answered | null> {
    if (flight.latest ? !mayAskAgain(flight) : mustStop(flight)) return null
    // The messages go on growing while the answer waits to be kept.
    const asked = { ...question, messages: [...question.messages] }
    const answered = await callers.ask(
      flight.lane.model,
      flight.work,
      asked,
      (cause) => beforeWait(flight, cause),
      route,
    )
    flight.retrying = undefined
    if (answered) flight.latest = { question: asked, answered }
    return answered
  }

  async function fly(flight: Flight): Promise<void> {
    const earlier = schedule.turns.earlier(flight.work.key)
    flight.result = await flight.work
      .perform(async (question, route) => earlier.shift() ?? ask(flight, question, route))
      .catch((error: unknown) => ({ kind: 'crashed', error }))
    alarm.ringIn(flights.values().every((each) => each.result) ? 0 : GATHER_MS)
  }

  const waiting = (): number => lanes.reduce((sum, lane) => sum + lane.waiting.count(), 0)
  signal.addEventListener('abort', () => alarm.ringIn(0))
  for (;;) {
    underOneTimeLimit([...flights].flatMap(({ result }) => (result?.kind === 'done' && result.score) || []))
    for (const flight of db.write(round)) void fly(flight)
    if (flights.size === 0) break
    if (wish === 'cancel' || wish === 'drop') schedule.drop()
    schedule.onRound(
      finished,
      waiting() + flights.size + undone,
      flights.values().find((each) => each.retrying)?.retrying?.cause,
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

/** Stores a flight's result, and says whether its work is now done. */
function land(tx: WriteDb, schedule: Schedule, flight: Flight): boolean {
  const { lane, work, result } = flight
  if (result?.kind === 'crashed') throw result.error
  lane.active -= 1
  settle(tx, schedule, flight, result?.kind !== 'done')
  if (result?.kind !== 'done') return false
  result.store(tx)
  schedule.turns.forget(tx, work.key)
  return true
}

/** Charges a flight's latest call, and keeps its reply if the work goes on. Returns the charge. */
function settle(tx: WriteDb, { spending, turns }: Schedule, flight: Flight, goesOn: boolean): number {
  const { lane, work, latest, reservedUsd } = flight
  const outcome = latest?.answered.outcome
  const reply = outcome?.kind === 'reply' ? outcome.reply : undefined
  if (goesOn && latest && reply && !lane.model.agent)
    turns.keep(tx, work.key, latest.question, latest.answered)
  Object.assign(flight, { latest: undefined, reservedUsd: 0 })
  return spending.settle(
    lane.model,
    reservedUsd,
    latest && wasCut(latest.answered.call) ? UNKNOWN_USAGE : reply,
  )
}

/** Fills the free slots, always from the least busy lane, so that a slow or throttled model can't starve the rest. */
function pickNext(
  tx: WriteDb,
  { lanes, concurrency, callers, permissions, spending }: Schedule,
  inFlight: number,
  reasons: Set<string>,
): Flight[] {
  const starting: Flight[] = []
  const held = new Set<Lane>()
  const busy = ({ model }: Lane): number =>
    lanes.reduce((sum, lane) => sum + (isSameModel(lane.model, model) ? lane.active : 0), 0)
  const isReady = (lane: Lane): boolean =>
    lane.waiting.count() > 0 &&
    !held.has(lane) &&
    !callers.paused.has(lane.model.provider.name) &&
    busy(lane) < (lane.model.settings.concurrency ?? concurrency)
  reasons.clear()
  while (inFlight + starting.length < concurrency) {
    const [lane] = lanes
      .filter(isReady)
      .sort((a, b) => a.active - b.active || b.waiting.count() - a.waiting.count())
    if (!lane) break
    const work = lane.waiting.peek()
    const refusal =
      permissions.refusal(lane.model, work) ?? (spending.reserve(work.guessUsd) ? null : spending.capReason())
    if (refusal) {
      reasons.add(refusal)
      held.add(lane)
      continue
    }
    permissions.expose(tx, lane.model, work)
    lane.waiting.take()
    lane.active += 1
    starting.push({ lane, work, reservedUsd: work.guessUsd })
  }
  return starting
}

function isSameModel(a: Model, b: Model): boolean {
  return a.id === b.id && a.provider.name === b.provider.name
}
