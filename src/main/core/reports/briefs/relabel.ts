import { isBuiltIn } from '#shared/model/finding.ts'
import type { Evidence } from './evidence.ts'
import type { StatedResult } from './history/schema.ts'

/** The evidence with each of its labels changed: the short texts that a brief can do without. */
export function relabel(evidence: Evidence, change: (text: string) => string): Evidence {
  const { tasks, traces, previous, countersigner, correction, lastMonth } = evidence
  const label = (text: string | null): string | null => (text === null ? null : change(text))
  const result = (each: StatedResult | null): StatedResult | null =>
    each && { ...each, model: label(each.model) }
  return {
    ...evidence,
    correction: correction && {
      ...correction,
      supersedes: { ...correction.supersedes, version: change(correction.supersedes.version) },
      models: correction.models.map((each) => ({ ...each, model: change(each.model) })),
      changes: correction.changes.map((each) => ({
        ...each,
        task: change(each.task),
        before: result(each.before),
      })),
    },
    lastMonth: lastMonth && {
      ...lastMonth,
      brief: { ...lastMonth.brief, version: change(lastMonth.brief.version) },
      models: lastMonth.models.map((each) => ({ ...each, versions: each.versions.map(change) })),
    },
    findings: evidence.findings?.map((each) =>
      isBuiltIn(each.kind) ? each : { ...each, kind: change(each.kind) },
    ),
    countersigner: countersigner && { ...countersigner, name: change(countersigner.name) },
    previous: previous && {
      ...previous,
      version: change(previous.version),
      models: previous.models.map((each) => ({ ...each, model: change(each.model) })),
    },
    tasks: tasks.map((task) => ({
      ...task,
      domain: label(task.domain),
      category: label(task.category),
      difficulty: label(task.difficulty),
    })),
    traces: traces.map((trace) => {
      const labels = {
        class: label(trace.class),
        failureReason: trace.failureReason && change(trace.failureReason),
        provider: label(trace.provider),
        modelVersion: label(trace.modelVersion),
        grades: trace.grades?.map((grade) => ({ ...grade, reviewer: change(grade.reviewer) })),
      }
      const isSame = (Object.keys(labels) as (keyof typeof labels)[]).every(
        (name) => labels[name] === trace[name],
      )
      return isSame ? trace : { ...trace, ...labels }
    }),
  }
}

/** Whether a label stands in for one that the gate stopped, and so can't be compared with another brief's. */
export function isWithheld(label: string): boolean {
  return /^withheld( \d+)?$/.test(label)
}
