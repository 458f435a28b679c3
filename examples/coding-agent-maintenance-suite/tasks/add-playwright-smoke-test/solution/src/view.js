import { menu } from './menu.js'
import { formatCents } from './money.js'

const itemOf = (id) => menu.find((item) => item.id === id)

const card = (item) => `
  <li>
    <h2>${item.name}</h2>
    <p>${item.note}</p>
    <span class="price">${formatCents(item.priceCents)}</span>
    <button type="button" data-add="${item.id}" aria-label="Add ${item.name}">Add</button>
  </li>`

export const menuHtml = () => menu.map(card).join('')

/** An order is a Map from an item's id to its quantity. */
export function orderHtml(order) {
  if (order.size === 0) return '<li>Nothing yet</li>'
  return [...order].map(([id, quantity]) => `<li>${quantity} × ${itemOf(id).name}</li>`).join('')
}

export function totalText(order) {
  return formatCents([...order].reduce((sum, [id, quantity]) => sum + itemOf(id).priceCents * quantity, 0))
}
