import { BadInput } from '../errors/bad-input.ts'

export type DateOrder = 'dmy' | 'mdy'

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec']
const TIME =
  /[T\s,]+(?:at )?(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?\s*([ap]m)?\s*(Z|UTC|GMT|(?:UTC|GMT)?[+-]\d\d(?::?\d\d)?)?$/i
const YEAR_FIRST = /^(\d{4})[-/.]?(\d{1,2})[-/.]?(\d{1,2})$/
const YEAR_LAST = /^(\d{1,2})([-/.]) ?(\d{1,2})\2 ?(\d{4}|\d\d)$/
const DAY_THEN_NAME =
  /^(?:[a-z]{3,9},? )?(\d{1,2})(?:st|nd|rd|th|\.)?[ -]([a-z]{3})[a-z]*\.?[ ,-]+(\d{4}|\d\d)$/i
const NAME_THEN_DAY = /^(?:[a-z]{3,9},? )?([a-z]{3})[a-z]*\.? (\d{1,2})(?:st|nd|rd|th)?,? (\d{4})$/i
const DAY_MS = 86_400_000
const SPREADSHEET_EPOCH = Date.UTC(1899, 11, 30)

/** The order of day and month that a date proves its file to use, if it proves any. */
export function dateOrderIn(text: string): DateOrder | null {
  const [, first, separator, second] = YEAR_LAST.exec(text.trim().replace(TIME, '')) ?? []
  if (Number(first) > 12 || separator === '.') return 'dmy'
  return Number(second) > 12 ? 'mdy' : null
}

/** An ISO time. One written without a zone is taken as UTC. */
export function readDate(written: string, order: DateOrder | null): string {
  const text = written.trim()
  if (text.length > 60) throw new BadInput('is not a date')
  if (/^\d{5}([.,]\d+)?$|^\d{9,13}(\.\d+)?$/.test(text)) return fromNumber(Number(text.replace(',', '.')))
  const [year, month, day] = calendarDay(text.replace(TIME, ''), order)
  const midnight = new Date(Date.UTC(year < 100 ? year + 2000 : year, month - 1, day))
  if (midnight.getUTCMonth() !== month - 1 || midnight.getUTCDate() !== day)
    throw new BadInput('is not a date')
  return new Date(midnight.getTime() + timeOfDay(text)).toISOString()
}

/** A spreadsheet's day number, or Unix time in seconds or milliseconds. */
function fromNumber(value: number): string {
  const time =
    value < 1e5
      ? SPREADSHEET_EPOCH + Math.round((value * DAY_MS) / 1000) * 1000
      : value < 1e11
        ? value * 1000
        : value
  return new Date(time).toISOString()
}

function calendarDay(text: string, order: DateOrder | null): [year: number, month: number, day: number] {
  const monthNamed = (name = ''): number => MONTHS.indexOf(name.toLowerCase()) + 1
  let match = YEAR_FIRST.exec(text)
  if (match) return [Number(match[1]), Number(match[2]), Number(match[3])]
  match = DAY_THEN_NAME.exec(text)
  if (match) return [Number(match[3]), monthNamed(match[2]), Number(match[1])]
  match = NAME_THEN_DAY.exec(text)
  if (match) return [Number(match[3]), monthNamed(match[1]), Number(match[2])]
  match = YEAR_LAST.exec(text)
  if (!match) throw new BadInput('is not a date; write it as 2026-03-31 14:05')
  const first = Number(match[1])
  const second = Number(match[3])
  const year = Number(match[4])
  const settled = order ?? dateOrderIn(text)
  if (settled === null && first !== second) {
    throw new BadInput({ message: 'could be day/month or month/day', remedy: { code: 'choose-date-order' } })
  }
  return settled === 'mdy' ? [year, first, second] : [year, second, first]
}

function timeOfDay(text: string): number {
  const [, hour = '0', minute = '0', second = '0', fraction = '0', half, zone = ''] = TIME.exec(text) ?? []
  if (Number(hour) > 24 || Number(minute) > 59 || Number(second) > 60)
    throw new BadInput('is not a time of day')
  const hours = half ? (Number(hour) % 12) + (half.toLowerCase() === 'pm' ? 12 : 0) : Number(hour)
  const [, sign = '+', zoneHours = '0', zoneMinutes = '0'] = /([+-])(\d\d):?(\d\d)?/.exec(zone) ?? []
  const offset = Number(`${sign}1`) * (Number(zoneHours) * 60 + Number(zoneMinutes))
  return (
    ((hours * 60 + Number(minute) - offset) * 60 + Number(second)) * 1000 +
    Number(fraction.padEnd(3, '0').slice(0, 3))
  )
}
