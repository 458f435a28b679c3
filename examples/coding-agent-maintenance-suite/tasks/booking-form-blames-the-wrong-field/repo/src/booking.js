import { showErrors } from './errors.js'
import { validate } from './validate.js'

const form = document.querySelector('form')
const values = () => Object.fromEntries(new FormData(form))

function check() {
  const errors = validate(values())
  showErrors(form, errors)
  return errors
}

form.addEventListener('submit', (event) => {
  event.preventDefault()
  const errors = check()
  if (errors.length > 0) return
  const { name, guests } = values()
  form.hidden = true
  document.querySelector('#confirmation').textContent = `Booked: a table for ${guests}, under ${name}.`
})

const draft = new URLSearchParams(location.search)
const saved = [...form.querySelectorAll('input')].filter((input) => draft.has(input.name))
for (const input of saved) input.value = draft.get(input.name)
if (saved.length > 0) check()
