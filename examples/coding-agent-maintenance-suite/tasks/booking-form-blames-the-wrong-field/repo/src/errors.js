export function showErrors(form, errors) {
  const inputs = form.querySelectorAll('input')
  errors.forEach((error, position) => {
    const input = inputs[position]
    input.setAttribute('aria-invalid', 'true')
    input.closest('.field').querySelector('.error').textContent = error.message
  })
}
