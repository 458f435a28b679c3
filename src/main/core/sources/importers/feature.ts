import {
  importRecord,
  listImports,
  replacementRecord,
  withdrawalRecord,
} from '#core/benchmark/imports/history.ts'
import { requireSuite } from '#core/benchmark/tasks/suites.ts'
import type { Feature } from '#core/storage/features/feature.ts'
import { asJob } from '#core/storage/jobs/job.ts'

export const importerFeature = {
  methods: {
    'imports.preview': asJob(async () => (await import('./preview.ts')).previewImport),
    'imports.list': ({ db }, { suite }) => listImports(db(), requireSuite(db(), suite).id),
  },
  records: [importRecord, withdrawalRecord, replacementRecord],
} satisfies Feature
