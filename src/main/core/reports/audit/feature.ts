import { mayShow } from '#core/benchmark/holdouts/mask.ts'
import { decide } from '#core/benchmark/suites/decisions.ts'
import type { Context } from '#core/storage/features/context.ts'
import type { Feature } from '#core/storage/features/feature.ts'
import { asJob } from '#core/storage/jobs/job.ts'
import type { AuditFinding, TaskAudit } from '#shared/model/audit.ts'
import type { Unmasked } from './audit-task.ts'

const auditSuiteJob = asJob(async () => (await import('./read.ts')).auditSuite)
const auditTaskJob = asJob(async () => (await import('./read.ts')).auditOneTask)

export const auditFeature = {
  methods: {
    async 'audit.suite'(context, params) {
      const audit = await context.runJob(auditSuiteJob, params)
      const tasks = audit.tasks.map((task) => ({ ...task, findings: shown(context, params.suite, task) }))
      return { ...audit, tasks }
    },

    async 'audit.task'(context, params) {
      const audit = await context.runJob(auditTaskJob, params)
      const hidesReasons = audit.decisions.length > 0 && !mayShow(context, params.suite, audit.task)
      return {
        ...audit,
        findings: shown(context, params.suite, audit),
        decisions: audit.decisions.map((each) => (hidesReasons ? { ...each, reason: null } : each)),
      }
    },

    'audit.decide': ({ write }, params) => write((tx) => decide(tx, params)),

    'audit.planRerun': asJob(async () => (await import('./rerun.ts')).planRerun),
  },
  jobs: { auditSuiteJob, auditTaskJob },
} satisfies Feature

/** Masks the findings of a hidden holdout. Only a finding that names part of the holdout records an exposure. */
function shown(context: Context, suite: string, { task, findings }: Unmasked<TaskAudit>): AuditFinding[] {
  return findings.map((finding) => ({
    kind: finding.kind,
    message: 'masked' in finding && !mayShow(context, suite, task) ? finding.masked : finding.message,
  }))
}
