import { excerpt } from '#shared/text/display.ts'
import type { Action } from '../activity/activity.ts'
import { LONGEST_QUOTE, type Rule } from './rule.ts'

const TIMES = 3

const untimed = (text: string): string =>
  text.replace(/\d+(\.\d+)? ?(m?s|seconds)\b|\b0x[0-9a-f]+\b|duration_ms:? [\d.]+/g, '')

function isRepeat(a: Action, b: Action | undefined): boolean {
  return (
    b?.tool === a.tool &&
    b.input === a.input &&
    a.result !== null &&
    b.result !== null &&
    untimed(a.result) === untimed(b.result)
  )
}

export const looped: Rule = {
  version: 1,
  find({ actions }) {
    if (actions.every(({ result }) => result === null)) return undefined
    for (const [index, action] of actions.entries()) {
      let times = 1
      while (isRepeat(action, actions[index + times])) times += 1
      if (times >= TIMES)
        return {
          step: action.step,
          quote: excerpt(action.input || action.tool, LONGEST_QUOTE),
          cause: `It did this ${times} times running, with the same result.`,
        }
    }
    return null
  },
}
