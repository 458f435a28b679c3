import { recordExposure } from '#core/benchmark/holdouts/exposures.ts'
import { exposeSolved, type SolvedBy, solvedByIn } from '#core/benchmark/holdouts/solved-by.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import { asProblem, type Problem } from '#shared/api/problem.ts'
import { agentObstacle } from '../agents/entries.ts'
import type { Model } from '../providers/models.ts'
import { isOffline, listProviders, OFFLINE } from '../providers/store.ts'
import { holdoutRefusal, holdoutsOf, snapshotRefusal } from './obstacles.ts'
import type { Work } from './work.ts'

export interface Permissions {
  /** Notices what the user has changed since the last look. Returns why the whole run must stop, if it must. */
  refresh(tx: WriteDb): string | null
  /** Why this work may not go to this model. */
  refusal(model: Model, work: Work): string | null
  /** Records the exposure, in the transaction that commits before the call is made. */
  expose(tx: WriteDb, model: Model, work: Work): void
}

/** A run can last for hours, so a withdrawn permission, a new holdout or the offline switch takes effect within it. */
export function permissionsOf(db: ReadDb, suite: string, models: Model[]): Permissions {
  let seen = ''
  let holdouts = new Set<number>()
  let solvedBy: SolvedBy = () => []
  let trusted = new Map<string, boolean>()
  let unapproved = new Map<string, string | Problem | null>()
  // Once is enough: every later commit's task holds the same earlier fixes.
  const noted = new Set<string>()
  // A judge is shown the prompt, and no snapshot.
  const givenAwayBy = (task: Work['task'], showsSnapshot: boolean): ReturnType<SolvedBy> =>
    solvedBy([task]).filter(({ isCopy }) => showsSnapshot || isCopy)
  const keyOf = ({ name, baseUrl }: Model['provider']): string => `${name} ${baseUrl}`
  return {
    refresh(tx) {
      const latest = tx.value<string>(
        "SELECT concat((SELECT max(ref) FROM task_versions), ' ', (SELECT max(ref) FROM provider_versions), ' ', (SELECT max(ref) FROM agent_versions))",
      )
      if (latest !== seen) {
        seen = latest
        holdouts = holdoutsOf(tx, suite)
        solvedBy = solvedByIn(db)
        unapproved = new Map(models.map((model) => [model.name, agentObstacle(tx, model)]))
        trusted = new Map(listProviders(tx).map((provider) => [keyOf(provider), provider.allowHoldout]))
      }
      return isOffline(tx) ? OFFLINE.message : null
    },
    refusal(model, { task, cell, showsSnapshot = cell !== undefined }) {
      const allowsHoldouts = trusted.get(keyOf(model.provider))
      if (allowsHoldouts === undefined)
        return `The provider ${model.provider.name} was removed or moved during the run. Check it, then resume.`
      if (!allowsHoldouts && holdouts.has(task.taskRef))
        return holdoutRefusal(model, `the holdout ${task.id}`).message
      const givenAway = allowsHoldouts
        ? null
        : snapshotRefusal(model, task, () => givenAwayBy(task, showsSnapshot))
      const refusal = givenAway ?? unapproved.get(model.name)
      return refusal ? asProblem(refusal).message : null
    },
    expose(tx, { provider }, { task, cell, purpose, showsSnapshot = cell !== undefined }) {
      const to = {
        kind: 'provider',
        recipient: `${provider.name} (${new URL(provider.baseUrl).host})`,
      } as const
      if (holdouts.has(task.taskRef)) recordExposure(tx, task, { ...to, reason: purpose })
      for (const holdout of givenAwayBy(task, showsSnapshot)) {
        const key = `${holdout.taskRef} ${holdout.version} ${to.recipient}`
        if (!noted.has(key)) exposeSolved(tx, [holdout], to)
        noted.add(key)
      }
    },
  }
}
