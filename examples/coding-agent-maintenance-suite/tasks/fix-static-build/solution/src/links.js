import { posix } from 'node:path'

const EXTERNAL = /^[a-z]+:/

export function outputPath(source) {
  return source.replace(/\.md$/, '.html')
}

/** The href for a link to `target` that is written in the page `from`. `pages` is the set of source paths. */
export function resolveLink(target, from, pages) {
  if (EXTERNAL.test(target) || target.startsWith('#')) return target
  const [, path, fragment] = target.match(/^([^#]*)(.*)$/)
  const source = path.startsWith('/') ? posix.normalize(path).slice(1) : posix.join(posix.dirname(from), path)
  if (!pages.has(source)) throw new Error(`${from}: broken link to ${target}`)
  return `/${outputPath(source)}${fragment}`
}
