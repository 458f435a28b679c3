/** Markup that is safe to print. Anything else that goes into a template is escaped. */
export class Html {
  readonly markup: string

  constructor(markup: string) {
    this.markup = markup
  }
}

export type Content = Html | string | number | false | null | undefined | Content[]

export function html(parts: TemplateStringsArray, ...values: Content[]): Html {
  return new Html(parts.reduce((markup, part, index) => markup + render(values[index - 1]) + part))
}

function render(value: Content): string {
  if (value instanceof Html) return value.markup
  if (Array.isArray(value)) return value.map(render).join('')
  if (value === false || value === null || value === undefined) return ''
  return String(value).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`)
}

/** A header that ends in `:` is aligned right. */
export function table(headers: string[], rows: Content[][]): Html {
  const align = (column: number): string => (headers[column]?.endsWith(':') ? 'figure' : '')
  const head = headers.map(
    (header, column) => html`<th class="${align(column)}">${header.replace(/:$/, '')}</th>`,
  )
  const body = rows.map(
    (row) => html`<tr>${row.map((cell, column) => html`<td class="${align(column)}">${cell}</td>`)}</tr>\n`,
  )
  return html`<div class="wide"><table><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table></div>`
}

/** An `undefined` value is left out; `null` shows as not recorded. */
export function facts(entries: [string, Content][]): Html {
  return html`<dl>${entries.map(([name, value]) => value !== undefined && html`<dt>${name}</dt><dd>${value ?? 'Not recorded'}</dd>`)}</dl>`
}

const STYLE = new Html(`
:root { color-scheme: light dark; --muted: light-dark(#5a6272, #a0a7b4); --rule: 1px solid light-dark(#e0e3e9, #2d323b); --tint: light-dark(#f7f8fa, #1b1e24) }
body { max-width: 980px; margin: 0 auto; padding: 32px 24px; font: 15px/1.55 system-ui, sans-serif; background: light-dark(#fff, #15171c); color: light-dark(#1b1f27, #e6e8ec); overflow-wrap: break-word }
h1 { margin: 8px 0; font-size: 26px } h2 { margin: 36px 0 12px; font-size: 18px } h3 { margin: 0 0 8px; font-size: 16px }
a { color: light-dark(#2f5bd8, #8ba9ff) } .muted, dt, th { color: var(--muted) } .wide { overflow-x: auto }
table { width: 100%; border-collapse: collapse; font-size: 14px } th { font-weight: 500; white-space: nowrap }
th, td { padding: 7px 12px 7px 0; border-bottom: var(--rule); text-align: left; vertical-align: top }
.figure { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap }
dl { display: grid; grid-template-columns: 180px minmax(0, 1fr); gap: 4px 16px } dd { margin: 0; white-space: pre-wrap }
pre { padding: 12px; border: var(--rule); border-radius: 6px; background: var(--tint); font-size: 13px; white-space: pre-wrap }
article { margin: 16px 0; padding: 20px; border: var(--rule); border-radius: 10px } img { max-width: 100%; border: var(--rule) }
`)

/** A page that needs no script and loads nothing from outside its own folder. */
export function page(title: string, body: Content): string {
  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src 'self' file:; style-src 'unsafe-inline'">
<title>${title}</title>
<style>${STYLE}</style>
<main>${body}</main>
</html>
`.markup
}
