import { outputPath, resolveLink } from './links.js'

const escapeHtml = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;')

function renderBlock(block, hrefFor) {
  const html = escapeHtml(block).replace(
    /\[([^\]]+)\]\(([^)]+)\)/g,
    (_, label, target) => `<a href="${hrefFor(target)}">${label}</a>`,
  )
  const heading = html.match(/^(#{1,3}) (.+)$/)
  if (!heading) return `<p>${html}</p>`
  const tag = `h${heading[1].length}`
  return `<${tag} id="${heading[2].toLowerCase().replace(/\W+/g, '-')}">${heading[2]}</${tag}>`
}

/** Takes Markdown by source path, and returns HTML by output path. */
export function buildSite(sources) {
  const pages = new Set(Object.keys(sources))
  const files = {}
  for (const [path, markdown] of Object.entries(sources)) {
    const blocks = markdown.trim().split(/\n{2,}/)
    const body = blocks.map((block) => renderBlock(block, (target) => resolveLink(target, path, pages)))
    files[outputPath(path)] = `<!doctype html>\n<meta charset="utf-8">\n${body.join('\n')}\n`
  }
  return files
}
