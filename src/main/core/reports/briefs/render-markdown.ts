import { literal, quotation, table } from '#core/lib/markup/markdown.ts'
import { chartFile } from './charts.ts'
import type { Block, BriefDocument, Phrase, Text } from './document/blocks.ts'
import { type BriefManifest, renderManifest } from './manifest.ts'

/** `manifest` is `null` in a preview, which is not signed. */
export function renderMarkdown({ blocks }: BriefDocument, manifest: BriefManifest | null): string {
  const ending = manifest
    ? [
        "The signature covers this block, which holds the head of the vault's hash chain and the hash of each other file.",
        renderManifest(manifest),
      ]
    : []
  return `${[...blocks.map(markdownOf).filter(Boolean), ...ending].join('\n\n')}\n`
}

function markdownOf(block: Block): string {
  switch (block.kind) {
    case 'heading':
      return `${'#'.repeat(block.level)} ${inline(block.text)}`
    case 'paragraph':
    case 'aside':
    case 'status':
    case 'verdict':
      return inline(block.text)
    case 'list':
      return block.items.map((item) => `- ${inline(item)}`).join('\n')
    case 'table':
      return table(
        block.headers.map(inline),
        block.rows.map((row) => row.map(inline)),
      )
    case 'chart':
      return `![${inline(block.chart.title)}](${chartFile(block.chart)})`
    case 'quotation':
      return quotation(block.text)
    case 'command':
      return `\`\`\`\n${block.text}\n\`\`\``
    case 'prose':
      return block.text.trim() && `> *${block.label}*  \n${quotation(block.text)}`
  }
}

function inline(text: Text): string {
  return [text].flat().map(spanOf).join('').trim()
}

function spanOf(span: Phrase): string {
  if (typeof span !== 'string')
    return 'strong' in span ? `**${literal(span.strong)}**` : `\`${span.code.replace(/[^\w.:+/=-]/g, '')}\``
  // A sign before a digit starts nothing, and a figure should read plainly in the source too.
  const escaped = literal(span).replace(/^\\(?=[+-]\d|\.$)/, '')
  return `${span.startsWith(' ') ? ' ' : ''}${escaped}${escaped && span.endsWith(' ') ? ' ' : ''}`
}
