const LEVELS = new Set(['DEBUG', 'INFO', 'WARN', 'ERROR'])

/** Our services write `message|LEVEL`. */
export function toRecord(line) {
  const bar = line.lastIndexOf('|')
  const level = line.slice(bar + 1)
  if (bar === -1 || !LEVELS.has(level)) return { message: line, level: 'unknown' }
  return { message: line.slice(0, bar), level }
}
