import { invoices, money, totals } from './invoices.js'

for (const [name, cents] of Object.entries(totals(invoices))) {
  document.querySelector(`[data-total="${name}"]`).textContent = money(cents)
}

for (const { number, status, plan, issued, due, cents } of invoices) {
  const pill = Object.assign(document.createElement('span'), { className: `status ${status}`, textContent: status })
  const row = document.querySelector('tbody').insertRow()
  for (const content of [number, pill, plan, issued, due, money(cents)]) row.insertCell().append(content)
}
