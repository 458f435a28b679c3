import type { Feature } from '#core/storage/features/feature.ts'
import { asJob } from '#core/storage/jobs/job.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { findSuite, requireSuite, suiteIds, suiteRecord } from '../tasks/suites.ts'
import { readWide, wideRead } from '../traces/wide-reads.ts'
import { decisionRecord } from './decisions.ts'
import { gridPage } from './grid.ts'
import { reviseSuite } from './revise.ts'
import { rolloverRecord } from './rollovers.ts'
import { summariseSuite } from './summary.ts'

const gridJob = wideRead((db, { suite, after, limit }: Params<'suites.grid'>) =>
  gridPage(db, requireSuite(db, suite).id, after, limit),
)

export const suiteFeature = {
  methods: {
    'suites.list': ({ db }) => db().snapshot((at) => suiteIds(at).map((id) => summariseSuite(at, id))),

    'suites.add': asJob(async () => (await import('./add-suite.ts')).addSuite),

    'suites.save'({ write }, { suite: id, isNew, ...fields }) {
      write((tx) => {
        if (isNew && findSuite(tx, id))
          throw new HoldfastError('bad-input', `There is already a suite "${id}".`)
        const suite = { ...(isNew ? { id } : requireSuite(tx, id)), ...fields }
        reviseSuite(tx, suite, [])
      })
      return null
    },

    'suites.grid': (context, params) => readWide(context, gridJob, params),
  },
  jobs: { gridJob },
  records: [suiteRecord, rolloverRecord, decisionRecord],
} satisfies Feature
