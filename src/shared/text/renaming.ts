/** Reads `OLD=NEW`. The old name may itself hold `=`, as a table's header or a model's name can. */
export function readRenaming(text: string): [from: string, to: string] | null {
  const at = text.lastIndexOf('=')
  const from = text.slice(0, Math.max(0, at)).trim()
  const to = text.slice(at + 1).trim()
  return from && to ? [from, to] : null
}
