import type { Evidence } from './evidence.ts'

/** The evidence with each of its labels changed: the short texts that a brief can do without. */
export function relabel(evidence: Evidence, change: (text: string) => string): Evidence {
  const { tasks, traces, previous, countersigner } = evidence
  const label = (text: string | null): string | null => (text === null ? null : change(text))
  return {
    ...evidence,
    countersigner: countersigner && { ...countersigner, name: change(countersigner.name) },
    previous: previous && {
      ...previous,
      version: change(previous.version),
      models: previous.models.map((each) => ({ ...each, model: change(each.model) })),
    },
    tasks: tasks.map((task) => ({
      ...task,
      ...{ domain: label(task.domain), category: label(task.category), difficulty: label(task.difficulty) },
    })),
    traces: traces.map((trace) => ({
      ...trace,
      ...{
        class: label(trace.class),
        provider: label(trace.provider),
        modelVersion: label(trace.modelVersion),
      },
      grades: trace.grades?.map((grade) => ({ ...grade, reviewer: change(grade.reviewer) })),
    })),
  }
}
