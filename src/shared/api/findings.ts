import { z } from 'zod'
import { FINDING_STATES, type Finding } from '../model/finding.ts'
import { label, suiteId, takes } from './method.ts'

export const findingMethods = {
  /** A masked holdout's findings have no quote or cause. */
  'findings.list': takes({
    suite: suiteId,
    kind: label.optional(),
    model: label.optional(),
    state: z.enum(FINDING_STATES).optional(),
  }).returns<Finding[]>(),
  /** `open` takes a decision back. */
  'findings.decide': takes({
    findings: z.array(label).min(1).max(10_000),
    state: z.enum(FINDING_STATES),
  }).returns<{ decided: number }>(),
}
