import { type Content, Html, html } from '#core/lib/markup/html.ts'
import type { Block, BriefDocument, Phrase, Text } from './document/blocks.ts'
import { plain } from './document/blocks.ts'
import { STYLE } from './style.ts'

const CONFIDENTIAL = `@page { @top-center { content: "Confidential: for the named recipient alone"; font: 600 8pt system-ui, sans-serif; color: #b3261e } }`

const DIFF_CLASSES: Record<string, string> = { '+': 'added', '-': 'removed' }

/** One file that runs nothing and loads nothing. The PDF is printed from it. */
export function renderHtml(document: BriefDocument): string {
  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>${document.title}</title>
<style>:root { color-scheme: light dark } body { margin: 0; background: light-dark(#fff, #15171c) }
@page { size: A4; margin: 14mm 15mm 16mm; @bottom-right { content: counter(page) " of " counter(pages); font: 8pt system-ui, sans-serif; color: #5a6272 } }
${document.isConfidential && new Html(CONFIDENTIAL)}
@media print { :root { color-scheme: light } }</style>
<main>${new Html(renderBody(document))}</main>
</html>
`.markup
}

/** The brief with its styles, which the window's preview also shows. */
export function renderBody({ blocks }: BriefDocument): string {
  const body = blocks.map((block) => html`${htmlOf(block)}\n`)
  return html`<style>${new Html(STYLE)}</style>\n<article class="brief">\n${body}</article>`.markup
}

function htmlOf(block: Block): Html {
  switch (block.kind) {
    case 'heading':
      return html`<h${block.level} class="${block.newPage && 'new-page'} ${block.isAppendix && 'appendix'}">${plain(block.text)}</h${block.level}>`
    case 'paragraph':
    case 'aside':
    case 'notice':
      return html`<p class="${block.kind}">${inline(block.text)}</p>`
    case 'list':
      return html`<ul>${block.items.map((item) => html`\n<li>${inline(item)}</li>`)}</ul>`
    case 'table':
      return tableOf(block.headers, block.rows)
    case 'answer':
      return html`<div class="answer"><strong>${plain(block.headline)}</strong><p>${plain(block.text)}</p></div>`
    case 'chart':
      return html`<figure>${new Html(block.svg)}<figcaption>${block.caption}</figcaption></figure>`
    case 'picture':
      return html`<figure><img alt="${block.caption}" src="data:${block.image.mediaType};base64,${Buffer.from(block.image.bytes).toString('base64')}"></figure>`
    case 'quotation':
      return html`<blockquote><p>${plain(block.text.trim())}</p><footer>${plain(block.by)}</footer></blockquote>`
    case 'code':
      return html`<pre>${plain(block.text)
        .split('\n')
        .map(
          (line) =>
            html`<span class="${block.language === 'diff' && DIFF_CLASSES[line.charAt(0)]}">${line}\n</span>`,
        )}</pre>`
    case 'prose':
      return html`<p class="prose">${plain(block.text)}</p>`
  }
}

function tableOf(headers: string[], rows: Text[][]): Html {
  const classOf = (column: number, cell: Text): Content =>
    headers[column]?.endsWith(':')
      ? html` class="figure"`
      : /[^\s-]{24}/.test(String(cell)) && html` class="long"`
  const head = headers.map(
    (text, column) => html`<th${classOf(column, text)}>${plain(text.replace(/:$/, ''))}</th>`,
  )
  const body = rows.map(
    (row) =>
      html`\n<tr>${row.map((cell, column) => html`<td${classOf(column, cell)}>${inline(cell)}</td>`)}</tr>`,
  )
  return html`<table><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table>`
}

function inline(text: Text): Content {
  return [text].flat().map((span: Phrase) => {
    if (typeof span === 'string') return plain(span)
    return 'strong' in span ? html`<strong>${plain(span.strong)}</strong>` : html`<code>${span.code}</code>`
  })
}
