export function showErrors(form, errors) {
  for (const input of form.querySelectorAll('input')) {
    const error = errors.find(({ field }) => field === input.name)
    input.setAttribute('aria-invalid', String(Boolean(error)))
    input.closest('.field').querySelector('.error').textContent = error?.message ?? ''
  }
}
