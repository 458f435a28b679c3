import type { Feature } from '#core/storage/features/feature.ts'
import { deleteEmptySuite, suiteIds, suiteRecord } from '../tasks/suites.ts'
import { decisionRecord } from './decisions.ts'
import { rolloverRecord } from './rollovers.ts'
import { summariseSuite } from './summary.ts'

export const suiteFeature = {
  methods: {
    'suites.list': ({ db }) => db().snapshot((at) => suiteIds(at).map((id) => summariseSuite(at, id))),
    'suites.delete': ({ db }, { suite }) => {
      db().write((tx) => deleteEmptySuite(tx, suite))
      return { suite }
    },
  },
  records: [suiteRecord, rolloverRecord, decisionRecord],
} satisfies Feature
