import type { Feature } from '#core/storage/features/feature.ts'
import { asJob } from '#core/storage/jobs/job.ts'
import { setThresholds } from './set-thresholds.ts'

export const controlFeature = {
  methods: {
    'controls.read': asJob(async () => (await import('./work.ts')).readControls),

    'controls.standing': ({ db }, { suite }) => ({
      ...(db().get(
        `SELECT count(*) AS checkable, count(*) FILTER (WHERE
           (SELECT ok FROM attestations WHERE task_ref = t.ref AND role = 'verifier' ORDER BY ref DESC LIMIT 1)) AS checked
         FROM current_tasks t WHERE suite = ? AND (packet -> 'coding' NOT NULL OR packet -> '$.samples[0]' NOT NULL)`,
        suite,
      ) as { checkable: number; checked: number }),
      briefs: db().value<number>('SELECT count(*) FROM briefs WHERE suite = ?', suite),
    }),
    'controls.setThresholds'({ write }, params) {
      write((tx) => setThresholds(tx, params))
      return null
    },

    'controls.planMissing': asJob(async () => (await import('./work.ts')).planMissing),
    'controls.planRepeats': asJob(async () => (await import('./work.ts')).planRepeats),
  },
} satisfies Feature
