import { guessText, looksBinary } from '#core/lib/documents/encoding.ts'

/** A file's text in any encoding that an editor saves. Nothing for a binary file that doesn't decode either. */
export function fileText(bytes: Buffer): string {
  const text = guessText(bytes)
  return looksBinary(text) && text.includes('\uFFFD') ? '' : text
}

/**
 * Quoted text is often inside JSON or HTML, whose escapes would break its words apart.
 * A task may itself hold such escapes, so a text that has any is read both ways.
 */
export function readingsOf(text: string): string[] {
  const plain = text
    .replace(/\\u([0-9a-f]{4})|&#x([0-9a-f]{1,4});/gi, (_, json, html) =>
      String.fromCharCode(Number.parseInt(json ?? html, 16)),
    )
    .replace(/&#(\d{1,4});/g, (_, code) => String.fromCharCode(Number(code)))
    .replace(/\\[nrt]|&(quot|amp|apos|lt|gt|nbsp);|<\/?(p|b|i|em|strong|code|span|br)\s*\/?>/g, ' ')
  return plain === text ? [text] : [plain, text]
}
