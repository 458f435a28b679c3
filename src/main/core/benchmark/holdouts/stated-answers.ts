import type { TaskPacket } from '#shared/model/task.ts'
import { textsIn } from './corpus.ts'
import { expectedValuesOf } from './expected-values.ts'

/** The task's expected values that a text states, however short they are. A single letter must have its case, or "a" would state "A". */
export function statedAnswers({ checks = [], expectedOutput }: TaskPacket, text: string): string[] {
  const spaced = (each: string): string =>
    ` ${(
      each
        .normalize('NFKC')
        .replace(/(?<=\d)[,_'\u00a0\u202f](?=\d{3}\b)|\.0+\b/g, '')
        .match(/\d+(?:\.\d+)?|\p{Script=Han}|[^\P{L}\p{Script=Han}]+/gu) ?? []
    ).join(' ')} `
  const said = spaced(text)
  const answers = checks
    .filter(({ type }) => type !== 'not-contains')
    .map((check) =>
      check.pattern
        ? expectedValuesOf(check).filter((each) => String(each).trim().length > 1)
        : expectedValuesOf(check),
    )
  return textsIn([expectedOutput, answers]).filter((value) => {
    const sought = spaced(value)
    return (
      sought.trim() !== '' &&
      (sought.trim().length === 1 ? said.includes(sought) : said.toLowerCase().includes(sought.toLowerCase()))
    )
  })
}
