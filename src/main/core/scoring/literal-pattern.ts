/** A pattern that matches exactly this text. */
export function literalPattern(text: string, flags: string): RegExp {
  return new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), flags)
}
