export function showErrors(form, errors) {
  for (const input of form.querySelectorAll('input')) {
    const error = errors.find(({ field }) => field === input.name)
    const field = input.closest('.field')
    const message = field.querySelector('.error')
    message.textContent = error?.message ?? ''
    input.setAttribute('aria-invalid', String(Boolean(error)))

    const describers = [field.querySelector('.hint'), error && message].filter(Boolean)
    if (describers.length > 0) input.setAttribute('aria-describedby', describers.map(({ id }) => id).join(' '))
    else input.removeAttribute('aria-describedby')
  }
}
