/** Users' text as markdown that shows exactly that text: no hidden link, image, HTML, heading or table can come of it. */
export function literal(text: string): string {
  return text
    .replace(/[\p{Cc}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]+/gu, ' ')
    .trim()
    .replace(
      /[\\`*[\]<>|~$]|&(?=#?\w+;)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|^[#+=-]|(?<=^\d+)[.)](?= |$)|:(?=\/\/)|(?<=www)\./gu,
      '\\$&',
    )
}

export function quotation(text: string): string {
  return text
    .trim()
    .split(/\r\n|\n|\r/)
    .map((line) => (line.trim() ? `> ${literal(line)}  ` : '>'))
    .join('\n')
    .trimEnd()
}

/** A header that ends in `:` is aligned right. Cells must already be markdown. */
export function table(headers: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |`
  return [
    line(headers.map((header) => header.replace(/:$/, ''))),
    line(headers.map((header) => (header.endsWith(':') ? '---:' : '---'))),
    ...rows.map(line),
  ].join('\n')
}
