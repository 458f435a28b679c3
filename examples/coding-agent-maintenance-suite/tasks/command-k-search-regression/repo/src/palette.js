import { search } from './search.js'

export function createPalette(dialog, index) {
  const input = dialog.querySelector('#query')
  const list = dialog.querySelector('#results')
  let results = []
  let active = 0

  function follow(page) {
    dialog.close()
    location.hash = page.slug
  }

  function option(page, position) {
    const item = document.createElement('li')
    item.id = `result-${position}`
    item.role = 'option'
    item.ariaSelected = String(position === active)
    item.append(
      Object.assign(document.createElement('b'), { textContent: page.title }),
      Object.assign(document.createElement('small'), { textContent: page.summary }),
    )
    item.addEventListener('click', () => follow(page))
    return item
  }

  function show(position) {
    results = search(index, input.value)
    active = results.length ? (position + results.length) % results.length : 0
    list.replaceChildren(...results.map(option))
    input.setAttribute('aria-activedescendant', results.length ? `result-${active}` : '')
    dialog.querySelector('#no-results').hidden = results.length > 0
  }

  input.addEventListener('input', () => show(0))
  input.addEventListener('keydown', (event) => {
    if (event.key === 'ArrowDown') show(active + 1)
    else if (event.key === 'ArrowUp') show(active - 1)
    else if (event.key === 'Enter' && results.length) follow(results[active])
    else return
    event.preventDefault()
  })

  return {
    open(query = '') {
      if (dialog.open) return
      input.value = query
      show(0)
      dialog.showModal()
    },
  }
}
