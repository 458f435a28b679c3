import { menuHtml, orderHtml, totalText } from './view.js'

const order = new Map()
const menuList = document.querySelector('#menu')

function showOrder() {
  document.querySelector('#order').innerHTML = orderHtml(order)
  document.querySelector('#total').textContent = totalText(order)
}

menuList.innerHTML = menuHtml()
menuList.addEventListener('click', (event) => {
  const id = event.target.dataset.add
  if (!id) return
  order.set(id, (order.get(id) ?? 0) + 1)
  showOrder()
})
showOrder()
