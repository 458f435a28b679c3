import { countOf } from '#core/lib/documents/loose.ts'
import type { Db } from '#core/storage/database/database.ts'
import type { CallSetup, Exchange } from '#shared/model/calls.ts'
import { USUAL_MAX_OUTPUT } from '#shared/model/model-settings.ts'
import type { Model } from '../providers/models.ts'
import { keepRefusals, lowerCapIn, type Refusals, refusalsOf, refusedIn } from '../providers/refusals.ts'
import type { Route } from '../providers/wire/adapter.ts'
import type { CallOutcome } from '../providers/wire/call.ts'
import { adapterFor } from '../providers/wire/registry.ts'
import { CAP_FIELD } from '../providers/wire/request-body.ts'
import type { Question } from './request.ts'

type Send = (setup: CallSetup) => Promise<CallOutcome>

interface Fitted {
  outcome: CallOutcome
  /** That of the last try. */
  setup: CallSetup
  /** The tries before it. */
  rejected: Exchange[]
}

/** Sends a question with its model's settings. What the model refuses is left out, in this call and in every later one. */
export function fitterFor(
  db: Db,
  isCapped: boolean,
): (model: Model, question: Question, route: Route, send: Send) => Promise<Fitted> {
  const known = new Map<string, Refusals>()

  return async (model, question, route, send) => {
    const refusals = known.get(model.name) ?? refusalsOf(db, model)
    known.set(model.name, refusals)
    const { effort, maxOutput, params } = model.settings
    const chosenCap = capOf(question, maxOutput)
    const needsCap = adapterFor(route).needsCap === true
    const setup: CallSetup = {
      model: model.id,
      seed: question.seed,
      temperature: question.temperature,
      maxTokens: chosenCap ?? (isCapped || needsCap ? (refusals.maxTokens ?? USUAL_MAX_OUTPUT) : undefined),
      effort: effort ?? undefined,
      params: Object.keys(params).length > 0 ? params : undefined,
      without: refusals.without.length > 0 ? refusals.without : undefined,
    }
    const learnt = { ...refusals }
    const rejected: Exchange[] = []

    for (;;) {
      const outcome = await send({ ...setup })
      const last = outcome.kind === 'error' ? outcome.exchanges.at(-1) : undefined
      const cap =
        last && chosenCap === undefined && setup.maxTokens !== undefined
          ? lowerCapIn(last, setup.maxTokens)
          : undefined
      const isOwnFailure = outcome.kind === 'error' && outcome.endedBy !== undefined
      const refused = last && !isOwnFailure ? refusedIn(last, { ...question, ...setup }) : undefined

      if (typeof cap === 'number') setup.maxTokens = learnt.maxTokens = cap
      else if (cap === 'none' && !needsCap) setup.maxTokens = undefined
      else if (refused) setup.without = learnt.without = [...learnt.without, refused]
      else {
        // An error may only have quoted the prompt, so nothing is learnt until a try goes through.
        if (outcome.kind === 'reply' && rejected.length > 0) {
          known.set(model.name, learnt)
          db.write((tx) => keepRefusals(tx, model, learnt))
        }
        return { outcome, setup, rejected }
      }
      rejected.push(...outcome.exchanges)
    }
  }
}

/** The lowest of the caps that the task, the agent and the model's settings give, if any does. */
export function capOf(
  { maxTokens, verbatim }: Pick<Question, 'maxTokens' | 'verbatim'>,
  maxOutput: number | null,
): number | undefined {
  const ofAgent = Object.entries(verbatim?.body ?? {}).find(([name]) => CAP_FIELD.test(name))?.[1]
  const caps = [maxTokens, ofAgent, maxOutput].flatMap((each) => countOf(each) ?? [])
  return caps.length > 0 ? Math.min(...caps) : undefined
}
