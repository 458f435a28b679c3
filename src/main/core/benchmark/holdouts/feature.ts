import type { Feature } from '#core/storage/features/feature.ts'
import { asJob } from '#core/storage/jobs/job.ts'
import { requireSuite } from '../tasks/suites.ts'
import { requireTask } from '../tasks/tasks.ts'
import { exposureRecord, listExposures } from './exposures.ts'
import { reveal } from './mask.ts'
import { keepSightings, sightingRecord } from './sightings.ts'

const scanJob = asJob(async () => (await import('./scan.ts')).scanFolder)

export const holdoutFeature = {
  methods: {
    'holdouts.reveal'(context, { suite, task }) {
      reveal(context, requireSuite(context.db(), suite).id, task)
      return null
    },

    'holdouts.exposures': ({ db }, { suite, task }) =>
      listExposures(db(), requireSuite(db(), suite).id, task && requireTask(db(), suite, task).id),

    async 'suites.scan'({ runJob, write }, params) {
      const report = await runJob(scanJob, params)
      if (report.found.length > 0) write((tx) => keepSightings(tx, report.found))
      return report
    },
  },
  jobs: { scanJob },
  records: [exposureRecord, sightingRecord],
} satisfies Feature
