import type { BlockContent, Nodes, PhrasingContent, TableRow, Text } from 'mdast'
import { gfmTableToMarkdown } from 'mdast-util-gfm-table'
import { toMarkdown } from 'mdast-util-to-markdown'

export function serialise(node: Nodes): string {
  return toMarkdown(node, {
    bullet: '-',
    extensions: [gfmTableToMarkdown({ tablePipeAlign: false })],
    // What GitHub's viewer would strike out, link, or read as a formula.
    unsafe: [
      { character: '~' },
      { character: ':', after: '//' },
      { character: '.', before: '[Ww]{3}' },
      { character: '$', after: '(?![\\d,.]+(?:[ .,;)]|$))' },
    ].map((pattern) => ({ ...pattern, inConstruct: 'phrasing' })),
  }).trimEnd()
}

/** Users' text on one line. A direction override in a name could reverse the figures after it. */
export function textNode(text: string): Text {
  return {
    type: 'text',
    value: text.toWellFormed().replace(/[\p{Cc}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]+/gu, ' '),
  }
}

/** Users' text with its paragraphs and line breaks. */
export function paragraphNodes(text: string): BlockContent[] {
  return text
    .trim()
    .split(/\s*(?:\r\n|\n|\r)[ \t]*(?:\r\n|\n|\r(?!\n))\s*/)
    .map((paragraph) => ({
      type: 'paragraph',
      children: paragraph
        .split(/\r\n|\n|\r/)
        .flatMap((line, index): PhrasingContent[] => [
          ...(index > 0 ? [{ type: 'break' as const }] : []),
          textNode(line.trim()),
        ]),
    }))
}

/** A header that ends in `:` is aligned right. */
export function tableNode(headers: string[], rows: PhrasingContent[][][]): BlockContent {
  const rowOf = (cells: PhrasingContent[][]): TableRow => ({
    type: 'tableRow',
    children: cells.map((children) => ({ type: 'tableCell', children })),
  })
  return {
    type: 'table',
    align: headers.map((header) => (header.endsWith(':') ? 'right' : null)),
    children: [headers.map((header) => [wholeText(header.replace(/:$/, ''))]), ...rows].map(rowOf),
  }
}

/** All of a cell's or a paragraph's text, which can't begin or end with a space. */
export function wholeText(text: string): Text {
  return textNode(textNode(text).value.trim())
}

/** Users' text as markdown that shows exactly that text: no hidden link, image, HTML, heading or table can come of it. */
export function literal(text: string): string {
  return serialise({ type: 'paragraph', children: [wholeText(text)] })
}

export function quotation(text: string): string {
  return serialise({ type: 'blockquote', children: paragraphNodes(text) })
}

export function table(headers: string[], rows: string[][]): string {
  return serialise(
    tableNode(
      headers,
      rows.map((row) => row.map((cell) => [wholeText(cell)])),
    ),
  )
}
