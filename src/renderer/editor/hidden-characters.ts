// Characters that draw nothing, or reorder their neighbours, so that code reads otherwise than it runs.
// A tab, and a carriage return that ends its line, are ordinary.
export const HIDDEN = /(?!\t|\r$)[\p{Cc}\p{Cf}\u2028\u2029\u115f\u1160\u3164\uffa0]/gu

export type Hiding = 'bidirectional' | 'invisible'

export function hidingIn(texts: string[]): Hiding | null {
  const suspects = texts.filter((text) => text.search(HIDDEN) >= 0)
  if (suspects.length === 0) return null
  return suspects.some((text) => /\p{Bidi_Control}/u.test(text)) ? 'bidirectional' : 'invisible'
}

export function codePointOf(character: string): string {
  return `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`
}

export function spelledOut(text: string): string {
  return text.replace(HIDDEN, (character) => `<${codePointOf(character)}>`)
}
