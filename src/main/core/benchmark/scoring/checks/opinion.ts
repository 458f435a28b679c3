import { defineCheck, filled } from '../check-type.ts'

export const judge = defineCheck({
  type: 'judge',
  label: 'Judge rubric',
  decidedBy: 'judge',
  shape: { rubric: filled },
  fields: [{ name: 'rubric', label: 'What a judge model should look for', kind: 'text' }],
  describe: (check) => check.rubric,
})

export const reviewer = defineCheck({
  type: 'reviewer',
  label: 'Reviewer criterion',
  decidedBy: 'reviewer',
  shape: { criterion: filled },
  fields: [{ name: 'criterion', label: 'What a reviewer should look for', kind: 'text' }],
  describe: (check) => check.criterion,
})
