import { isRecord, type Json } from './json.ts'
import type { Step } from './trace.ts'

// Colours and cursor moves, window titles and links, and choices of character set.
// biome-ignore lint/suspicious/noControlCharactersInRegex: terminal codes are made of them
export const TERMINAL_CODE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][0-9A-B])/g

export function withoutTerminalCodes(text: string): string {
  return text.includes('\x1b') ? text.replace(TERMINAL_CODE, '') : text
}

export function asText(value: Json): string {
  return typeof value === 'string' ? value : JSON.stringify(value, null, 2)
}

export function inputText(input: Json): string {
  if (!isRecord(input)) return asText(input)
  return Object.entries(input)
    .map(([name, value]) => `${name}\n${asText(value)}`)
    .join('\n')
}

/** Every text of a step in reading order, under the name that a note's anchor gives it. */
export function textsOf(step: Step): { part: string; text: string }[] {
  return [
    { part: 'reasoning', text: step.reasoning ?? '' },
    { part: 'failure', text: step.failure ?? '' },
    { part: 'text', text: step.text },
    ...(step.toolCalls ?? []).flatMap(({ name, input }, index) => [
      { part: `tool ${index}`, text: name },
      { part: `call ${index}`, text: inputText(input) },
    ]),
  ].flatMap(({ part, text }) => (text ? [{ part, text: withoutTerminalCodes(text) }] : []))
}
