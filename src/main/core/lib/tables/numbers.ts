import { BadInput } from '../errors/bad-input.ts'

export type DecimalMark = '.' | ','

// "1,234" and "1.234" are each a thousand in one country and about one in another.
const EITHER_WAY = /^[-+]?[1-9]\d{0,2}[.,]\d{3}$/

function bare(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/^(US)?\$|^USD|(\$|USD|%)$/gi, '')
    .replace(/[\s'’]/g, '')
    .replace('−', '-')
}

/** The decimal mark that a number proves its file to use, if it proves any. */
export function decimalMarkIn(text: string): DecimalMark | null {
  const digits = bare(text.trim())
  const marks = digits.match(/[.,]/g) as DecimalMark[] | null
  if (!marks || EITHER_WAY.test(digits) || !/^[-+\d.,e]+$/i.test(digits)) return null
  const last = marks.at(-1) as DecimalMark
  const onlyGroups = marks.length > 1 && marks.every((mark) => mark === last)
  return onlyGroups ? otherMark(last) : last
}

/** A count has no fraction, so its "1.234" proves a decimal comma. "12.000" could still be twelve. */
export function decimalMarkInCount(text: string): DecimalMark | null {
  const digits = bare(text.trim())
  if (!EITHER_WAY.test(digits)) return decimalMarkIn(text)
  return digits.endsWith('.000') ? null : otherMark(digits.includes(',') ? ',' : '.')
}

/**
 * Reads a number as people write it. `eitherWay` settles "1,234": as thousands for a count,
 * as a decimal for a score, else by the file's decimal mark. `null` refuses it.
 */
export function readNumber(text: string, eitherWay: 'thousands' | 'decimal' | DecimalMark | null): number {
  const digits = bare(text.trim())
  const mark = EITHER_WAY.test(digits) ? settle(digits, eitherWay) : (decimalMarkIn(text) ?? '.')
  const [whole = '', ...fraction] = digits.split(mark)
  const grouped = /^[-+]?\d{1,3}([.,]\d{2,3})*[.,]\d{3}$/.test(whole)
  const plain = [grouped ? whole.replace(/[.,]/g, '') : whole, ...fraction].join('.')
  if (!/^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(plain)) throw new BadInput('is not a number')
  return Number(plain)
}

/** `mark` is the file's. It matters only for "12.000", as a count is otherwise known to have no fraction. */
export function readCount(text: string, mark: DecimalMark | null): number {
  return readNumber(text, bare(text.trim()).endsWith('.000') ? mark : 'thousands')
}

function settle(digits: string, eitherWay: Parameters<typeof readNumber>[1]): DecimalMark {
  const written = digits.includes(',') ? ',' : '.'
  if (eitherWay === 'decimal') return written
  if (eitherWay === 'thousands') return otherMark(written)
  if (eitherWay !== null) return eitherWay
  throw new BadInput(
    `could have a decimal ${written === ',' ? 'comma' : 'point'} or a thousands separator; ` +
      'write thousands without a separator, or a decimal with one more 0',
  )
}

function otherMark(mark: DecimalMark): DecimalMark {
  return mark === '.' ? ',' : '.'
}
