import { z } from 'zod'
import { defineCheck } from '../check-type.ts'
import { decideAt, PATH_FIELD, path, subjectOf } from './json-path.ts'

export const numberRange = defineCheck({
  type: 'number-range',
  label: 'Number in a range',
  shape: { path, min: z.number().optional(), max: z.number().optional() },
  fields: [
    PATH_FIELD,
    { name: 'min', label: 'At least', kind: 'number' },
    { name: 'max', label: 'At most', kind: 'number' },
  ],
  mistake({ min, max }) {
    if (min === undefined && max === undefined) return ['min', 'or max is required']
    return min !== undefined && max !== undefined && min > max
      ? ['min', 'is above max, so no answer could meet it']
      : null
  },
  describe({ path: at, min, max }) {
    const range =
      min === undefined
        ? `of at most ${max}`
        : max === undefined
          ? `of at least ${min}`
          : `from ${min} to ${max}`
    return `${subjectOf(at)} is a number ${range}`
  },
  decide: ({ path: at, min = -Number.MAX_VALUE, max = Number.MAX_VALUE }, answer) =>
    decideAt(answer, at, (value) => typeof value === 'number' && value >= min && value <= max),
})
