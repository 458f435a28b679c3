import type { Json } from '../model/json.ts'
/** Lines of NAME=VALUE, or what is wrong with one. The message never quotes a line, which may hold a secret. */
export function readHeaders(lines: string[]): Record<string, string> | string {
  const pairs = lines
    .filter((line) => line.trim())
    .map((line) => /^\s*([\w-]+)\s*[=:]\s*(\S.*)$/.exec(line)?.slice(1))
  const wrong = pairs.indexOf(undefined)
  return wrong >= 0 ? `Write header ${wrong + 1} as NAME=VALUE.` : Object.fromEntries(pairs as string[][])
}

/** Lines of KEY=JSON over the fields `before`, or what is wrong with one. A bare word is taken as text, and no value takes the key out. */
export function readParams(
  lines: string[],
  before: Record<string, Json> = {},
): Record<string, Json> | string {
  const params = new Map(Object.entries(before))
  for (const line of lines.filter((each) => each.trim())) {
    const [, key = '', value = ''] = /^\s*([\w.-]+)\s*=\s*(.*?)\s*$/s.exec(line) ?? []
    if (!key) return `Write "${line}" as KEY=JSON, such as top_p=0.9.`
    try {
      if (value === '') params.delete(key)
      else params.set(key, /^(?!true$|false$|null$)[a-z][\w-]*$/i.test(value) ? value : JSON.parse(value))
    } catch {
      return `The value of ${key} is not JSON.`
    }
  }
  return Object.fromEntries(params)
}
