import { z } from 'zod'
import { messageOf } from '#shared/api/result.ts'
import { defineCheck, filled, quoted } from '../check-type.ts'
import { withinTimeLimit } from '../time-limit.ts'

export const regex = defineCheck({
  type: 'regex',
  label: 'Regular expression',
  shape: {
    pattern: filled,
    flags: z
      .string()
      .regex(/^[imsuv]*$/, 'may hold only i, m, s, u and v')
      .optional(),
  },
  fields: [
    { name: 'pattern', label: 'Pattern', kind: 'text' },
    { name: 'flags', label: 'Flags', kind: 'text' },
  ],
  mistake({ pattern, flags }) {
    try {
      new RegExp(pattern, flags)
      return null
    } catch (error) {
      return ['pattern', `is not a JavaScript regular expression (${messageOf(error).split(': ').at(-1)})`]
    }
  },
  describe: ({ pattern, flags = '' }) => `Matches /${pattern}/${flags}`,
  decide({ pattern, flags }, { text }) {
    const match = withinTimeLimit('The regular expression', () => new RegExp(pattern, flags).exec(text))
    if (!match) return { met: false, evidence: 'Nothing in the answer matches.' }
    return {
      met: true,
      evidence: `Matched ${quoted(match[0])}.`,
      span: { start: match.index, end: match.index + match[0].length },
    }
  },
})
