/** All that a replay, or a comparison of two attempts, ignores in a command's output. docs/replay.md lists the same. */
const NOISE: [pattern: RegExp, standIn: string][] = [
  [/^.*\bnode:[\w/]+:\d+:\d+\)?( \{)?$\n?/gm, ''],
  [/^ *(at )?.*\((<anonymous>|index \d+)\)$\n?/gm, ''],
  [/^Node\.js v[\d.]+$/gm, 'Node.js'],
  [/\bduration_ms:? [\d.]+/g, '<duration>'],
  [/\b(\d+m)?\d+(\.\d+)? ?(ns|µs|us|ms|s|secs?|seconds)\b/g, '<duration>'],
  [/\b\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?|\b\d\d:\d\d:\d\d\b/g, '<time>'],
  [/\b(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec) +\d{1,2} \d\d:\d\d\b/g, '<time>'],
  [/\/tmp\/[\w.-]+/g, '<temporary>'],
  [/\b0x[0-9a-f]{8,}\b/gi, '<address>'],
  [/\b(localhost|127\.0\.0\.1):\d{5}\b/g, '<port>'],
  [/\(node:\d+\)|\bpid:? \d+/gi, '<pid>'],
]

export function withoutNoise(output: string): string {
  return NOISE.reduce((text, [pattern, standIn]) => text.replace(pattern, standIn), output)
}
