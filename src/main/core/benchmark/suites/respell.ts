import type { z } from 'zod'

const NUMBER = /^-?\d+(\.\d+|,\d{1,2})?(e[-+]?\d+)?$/
const FLAG = /^(?:(true|yes|on)|false|no|off)$/

/** A copy in which each refused text that can mean only one thing, such as "87.5", yes or Public, is that thing. */
export function respelled(written: unknown, issues: z.core.$ZodIssue[]): unknown {
  const copy = structuredClone(written)
  for (const issue of issues.flatMap(withAlternatives)) {
    const key = issue.path.at(-1) as string
    const holder = issue.path
      .slice(0, -1)
      .reduce((at, step) => at?.[step as string] as typeof at, copy as Record<string, unknown> | undefined)
    const value = holder?.[key]
    if (holder && typeof value === 'string') holder[key] = meant(value.trim().toLowerCase(), issue) ?? value
  }
  return copy
}

/** For a field that takes one value or a list, what each of its forms refused. */
function withAlternatives(issue: z.core.$ZodIssue): z.core.$ZodIssue[] {
  const refusals = issue.code === 'invalid_union' ? issue.errors.flat() : []
  return [issue, ...refusals.map((each) => ({ ...each, path: [...issue.path, ...each.path] }))]
}

function meant(text: string, issue: z.core.$ZodIssue): unknown {
  if (issue.code === 'invalid_value') return issue.values.find((each) => String(each).toLowerCase() === text)
  // The type of a check, or the kind of a coding task.
  if (issue.code === 'invalid_union') return 'discriminator' in issue ? text : undefined
  if (issue.code !== 'invalid_type') return undefined
  if (issue.expected === 'boolean') return FLAG.test(text) ? Boolean(FLAG.exec(text)?.[1]) : undefined
  const digits = issue.path.at(-1) === 'passMark' ? text.replace(/\s*%$/, '') : text
  return issue.expected === 'number' && NUMBER.test(digits) ? Number(digits.replace(',', '.')) : undefined
}
