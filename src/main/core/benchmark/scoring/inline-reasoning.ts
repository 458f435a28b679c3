const NAMES = '(?:think(?:ing)?|thought|reasoning|seed:think)'
const OPENING = String.raw`<${NAMES}>|\[THINK\]|◁think▷|<\|channel\|>analysis<\|message\|>`
const CLOSING = String.raw`</${NAMES}>|\[/THINK\]|◁/think▷|(?:<\|end\|>)?(?:<\|start\|>assistant)?<\|channel\|>final<\|message\|>`
const OPENS = new RegExp(String.raw`^\s*(?:${OPENING})`, 'i')
const CLOSES = new RegExp(CLOSING, 'i')
const TAGS = new RegExp(`${OPENING}|${CLOSING}`, 'gi')
const OPENS_MID_LINE = new RegExp(String.raw`\S[^\S\n]*(?:${OPENING})`, 'i')

/** Where the answer starts in a text that may begin with reasoning in tags. Reasoning that never closes leaves no answer. */
export function answerStartIn(text: string): number {
  let start = OPENS.test(text) ? 0 : endOfUnopened(text)
  while (OPENS.test(text.slice(start))) {
    const closing = CLOSES.exec(text.slice(start))
    if (!closing) return text.length
    start += closing.index + closing[0].length
  }
  return start === 0 ? 0 : text.length - text.slice(start).trimStart().length
}

/** A chat template may write the opening tag itself. A tag in code, in quotes or amid a sentence is only being talked about. */
function endOfUnopened(text: string): number {
  const closing = CLOSES.exec(text)
  if (!closing) return 0
  const before = text.slice(0, closing.index)
  const end = closing.index + closing[0].length
  const line = before.slice(before.lastIndexOf('\n') + 1)
  const isInCode =
    before.split('```').length % 2 === 0 || line.split('`').length % 2 === 0 || /^\s*[[{]\s*"/.test(before)
  const isMentioned = /[\w:] $|["'(]$/.test(line) && !/^[^\S\n]*\n/.test(text.slice(end))
  return isInCode || isMentioned || OPENS_MID_LINE.test(before) ? 0 : end
}

export function withoutReasoningTags(text: string): string {
  return text.replace(TAGS, '\n').trim()
}
