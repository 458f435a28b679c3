import type { auditMethods } from '#shared/api/audit.ts'
import type { AuditFinding, TaskAudit } from '#shared/audit.ts'
import type { Context, Handlers } from '../context.ts'
import { setThresholds } from '../controls/set-thresholds.ts'
import { mayShow } from '../holdouts/mask.ts'
import type { Unmasked } from './audit-task.ts'
import { decide } from './decisions.ts'

export const auditHandlers: Handlers<typeof auditMethods> = {
  'controls.read': ({ runJob }, params) => runJob('readControls', params),

  'controls.setThresholds'({ write }, params) {
    write((tx) => setThresholds(tx, params))
    return null
  },

  'controls.planRepeats': ({ runJob }, params) => runJob('planRepeats', params),

  async 'audit.suite'(context, params) {
    const audit = await context.runJob('auditSuite', params)
    const tasks = audit.tasks.map((task) => ({ ...task, findings: shown(context, params.suite, task) }))
    return { ...audit, tasks }
  },

  async 'audit.task'(context, params) {
    const audit = await context.runJob('auditTask', params)
    const hidesReasons = audit.decisions.length > 0 && !mayShow(context, params.suite, audit.task)
    return {
      ...audit,
      findings: shown(context, params.suite, audit),
      decisions: audit.decisions.map((each) => (hidesReasons ? { ...each, reason: null } : each)),
    }
  },

  'audit.decide': ({ write }, params) => write((tx) => decide(tx, params)),

  'audit.planRerun': ({ runJob }, params) => runJob('planRerun', params),

  'audit.dossier': ({ runJob }, params) => runJob('issueDossier', params),
}

/** Only a finding that names part of a holdout counts as showing it. */
function shown(context: Context, suite: string, { task, findings }: Unmasked<TaskAudit>): AuditFinding[] {
  return findings.map((finding) => ({
    kind: finding.kind,
    message: 'masked' in finding && !mayShow(context, suite, task) ? finding.masked : finding.message,
  }))
}
