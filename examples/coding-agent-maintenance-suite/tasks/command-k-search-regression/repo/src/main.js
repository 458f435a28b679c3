import { pages } from './pages.js'
import { createPalette } from './palette.js'
import { buildIndex } from './search.js'
import { bindShortcuts } from './shortcuts.js'

const link = (page) => Object.assign(document.createElement('a'), { href: `#${page.slug}`, textContent: page.title })
document.querySelector('nav').append(...pages.map(link))

const palette = createPalette(document.querySelector('#palette'), buildIndex(pages))
document.querySelector('#open-search').addEventListener('click', () => palette.open())
bindShortcuts(document, { 'mod+k': () => palette.open(), '/': () => palette.open() })

const linkedQuery = new URLSearchParams(location.search).get('q')
if (linkedQuery) palette.open(linkedQuery)
