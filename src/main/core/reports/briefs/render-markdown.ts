import type { BlockContent, PhrasingContent } from 'mdast'
import { paragraphNodes, serialise, tableNode, textNode, wholeText } from '#core/lib/markup/markdown.ts'
import { type Block, type BriefDocument, plain, present, type Text } from './document/blocks.ts'
import { type BriefManifest, renderManifest } from './manifest.ts'

/** `manifest` is `null` in a preview, which is not signed. */
export function renderMarkdown(
  { blocks, isConfidential }: BriefDocument,
  manifest: BriefManifest | null,
): string {
  const ending = present(
    isConfidential && '**Confidential: for the named recipient alone.**',
    manifest &&
      "The signature covers this block, which holds the head of the vault's hash chain and the hash of each other file.",
    manifest && renderManifest(manifest),
  )
  return `${[serialise({ type: 'root', children: blocks.flatMap(nodesOf) }), ...ending].join('\n\n')}\n`
}

const paragraphOf = (...children: PhrasingContent[]): BlockContent => ({ type: 'paragraph', children })

function nodesOf(block: Block): BlockContent | BlockContent[] {
  switch (block.kind) {
    case 'heading':
      return { type: 'heading', depth: block.level, children: inline(block.text) }
    case 'paragraph':
    case 'aside':
    case 'notice':
      return paragraphOf(...inline(block.text))
    case 'answer':
      return {
        type: 'blockquote',
        children: [paragraphOf(...inline({ strong: block.headline })), paragraphOf(...inline(block.text))],
      }
    case 'list':
      return {
        type: 'list',
        spread: false,
        children: block.items.map((item) => ({ type: 'listItem', children: [paragraphOf(...inline(item))] })),
      }
    case 'table':
      return tableNode(
        block.headers,
        block.rows.map((row) => row.map(inline)),
      )
    case 'chart':
    case 'picture': {
      const url = block.kind === 'chart' ? `${block.name}.svg` : block.file
      return [
        paragraphOf({ type: 'image', url, alt: block.kind === 'chart' ? 'Chart' : 'Screenshot' }),
        paragraphOf({ type: 'emphasis', children: inline(block.caption) }),
      ]
    }
    case 'quotation':
      return {
        type: 'blockquote',
        children: [...paragraphNodes(block.text), paragraphOf(...inline(`— ${block.by}`))],
      }
    case 'code':
      return { type: 'code', lang: block.language, value: plain(block.text) }
    case 'prose':
      return paragraphNodes(block.text)
  }
}

function inline(text: Text): PhrasingContent[] {
  const phrases = [text].flat()
  return phrases.map((phrase): PhrasingContent => {
    if (typeof phrase === 'string') return phrases.length === 1 ? wholeText(phrase) : textNode(phrase)
    return 'strong' in phrase
      ? { type: 'strong', children: [wholeText(phrase.strong)] }
      : { type: 'inlineCode', value: phrase.code }
  })
}
