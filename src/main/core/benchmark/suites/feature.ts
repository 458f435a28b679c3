import type { Feature } from '#core/storage/features/feature.ts'
import { suiteIds, suiteRecord } from '../tasks/suites.ts'
import { decisionRecord } from './decisions.ts'
import { rolloverRecord } from './rollovers.ts'
import { summariseSuite } from './summary.ts'

export const suiteFeature = {
  methods: {
    'suites.list': ({ db }) => db().snapshot((at) => suiteIds(at).map((id) => summariseSuite(at, id))),
  },
  records: [suiteRecord, rolloverRecord, decisionRecord],
} satisfies Feature
