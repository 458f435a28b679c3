import { printParseErrorCode, visit } from 'jsonc-parser'
import { BadInput } from '../errors/bad-input.ts'
import { LIMITS } from './limits.ts'

export class JsonSyntaxError extends BadInput {
  /** Counted from 0, within the text that was parsed. */
  readonly linesBefore: number

  constructor(cause: string, linesBefore: number) {
    super(`It is not valid JSON: ${cause}.`, `line ${linesBefore + 1}`)
    this.linesBefore = linesBefore
  }
}

/** Strict JSON, except that Python's bare NaN and Infinity read as `null`. */
export function parseJson(text: string): unknown {
  const value = parseOrLocate(text)
  if (isDeeperThan(value, LIMITS.nesting)) throw tooDeep()
  return value
}

export function tooDeep(where?: string): BadInput {
  return new BadInput(`It is nested more than ${LIMITS.nesting} levels deep.`, where)
}

function parseOrLocate(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    const finite = withoutNonFinite(text)
    try {
      return JSON.parse(finite)
    } catch {
      throw locateFault(finite)
    }
  }
}

function withoutNonFinite(text: string): string {
  const token = /"|-?Infinity|NaN/g
  let result = ''
  let copied = 0
  for (let match = token.exec(text); match; match = token.exec(text)) {
    if (match[0] === '"') {
      token.lastIndex = endOfString(text, match.index)
    } else {
      result += `${text.slice(copied, match.index)}null`
      copied = token.lastIndex
    }
  }
  return result + text.slice(copied)
}

function endOfString(text: string, opening: number): number {
  for (let at = opening + 1; at < text.length; at += text[at] === '\\' ? 2 : 1) {
    if (text[at] === '"') return at + 1
  }
  return text.length
}

// V8's own message quotes the text around the fault, which may be a holdout's, and often has no position.
function locateFault(text: string): BadInput {
  try {
    const onError = (code: number, _offset: number, _length: number, line: number): never => {
      const cause = printParseErrorCode(code).replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
      throw new JsonSyntaxError(cause.toLowerCase(), line)
    }
    visit(text, { onError }, { disallowComments: true })
  } catch (error) {
    return error instanceof JsonSyntaxError ? error : tooDeep()
  }
  return new JsonSyntaxError('unexpected text', 0)
}

function isDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false
  if (levels === 0) return true
  if (Array.isArray(value)) return value.some((child) => isDeeperThan(child, levels - 1))
  for (const key in value) if (isDeeperThan(value[key as keyof object], levels - 1)) return true
  return false
}
