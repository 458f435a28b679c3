import type { suiteMethods } from '#shared/api/suites.ts'
import { readLeaderboard } from '../analysis/read.ts'
import type { Handlers } from '../context.ts'
import { gridPage } from './grid.ts'
import { requireSuite, suiteIds, summariseSuite } from './suites.ts'

export const suiteHandlers: Handlers<typeof suiteMethods> = {
  'suites.list': ({ db }) => db().snapshot((at) => suiteIds(at).map((id) => summariseSuite(at, id))),

  'suites.leaderboard': ({ db }, { suite }) =>
    db().snapshot((at) => readLeaderboard(at, requireSuite(at, suite).id)),

  'suites.grid': ({ db }, { suite, after, limit }) =>
    gridPage(db(), requireSuite(db(), suite).id, after, limit),
}
